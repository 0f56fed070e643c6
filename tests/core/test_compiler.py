"""What pyclustrd/core/compiler/ needs of Numba's internals. If one fails, a new Numba has changed them."""

import importlib
import sys

import numba
import numpy as np
import pytest

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")

SOURCE = """
from pyclustrd.core.jit import step

@step
def inner(values):
    return values[0] * 1234.5

@step
def outer(values):
    return inner(values[1:])
"""


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Imports the steps above as a new process would."""
    (tmp_path / "two_steps.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))

    def load():
        sys.modules.pop("two_steps", None)
        module = importlib.import_module("two_steps")
        assert module.outer(np.array([0.0, 2.0])) == 2469
        return module

    return load


def was_cached(module):
    return bool(module.outer.entry.stats.cache_hits)


def test_steps_are_compiled_leanly(fresh):
    module = fresh()
    (callee,), (entry,) = module.inner.callee.overloads.values(), module.outer.entry.overloads.values()
    assert not list(callee.library.get_defined_functions()), (
        "a callee gets machine code of its own: see _CalleeLibrary"
    )
    assert "optsize" in entry.library.get_llvm_str(), "the attribute is lost: see _Library"
    assert not entry.target_context.enable_nrt, "references are counted: see `_nrt` in lean_options"
    assert entry.type_annotation is None, "the passes have other names: see _IDLE_PASSES"
    assert was_cached(fresh()), "nothing is cached: see `_cache` in compiled"


def flip_a_bit(content):
    place = content.index(np.float64(1234.5).tobytes()) + 5  # in the machine code, which would still run
    return content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [
        ("nbi", lambda content: b""),
        ("nbi", lambda content: content[: len(content) // 2]),
        ("nbc", lambda content: content[: len(content) // 2]),
        ("nbc", lambda content: bytes(len(content))),
        ("nbc", flip_a_bit),
    ],
)
def test_a_damaged_cache_file_mends_itself(fresh, tmp_path, suffix, damage):
    fresh()
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert not was_cached(fresh())
    assert was_cached(fresh())


def test_code_for_other_types_is_not_taken_from_the_cache(fresh, tmp_path):
    fresh().outer(np.array([0, 2]))
    for_floats, for_ints = sorted(tmp_path.rglob("*.nbc"))
    for_floats.write_bytes(for_ints.read_bytes())
    assert not was_cached(fresh())


def test_python_can_call_any_step(fresh):
    assert fresh().inner(np.array([2.0])) == 2469
