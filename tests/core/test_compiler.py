"""What pyclustrd/core/compiler/ needs of Numba's internals. If one fails, a new Numba has changed them."""

import importlib
import sys

import numba
import numpy as np
import pytest
from numba.extending import overload

from pyclustrd.core import jit

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT or jit.PLAIN_NUMBA, reason="no hook is in use")

SOURCE = """
from pyclustrd.core.jit import kernel

@kernel
def inner(values):
    return values[0] * 1234.5

@kernel
def outer(values):
    return inner(values[1:])
"""


@pytest.fixture(autouse=True)
def _as_in_a_first_call(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", None)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Imports the kernels above as a new process would."""
    (tmp_path / "two_kernels.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)

    def load():
        sys.modules.pop("two_kernels", None)
        module = importlib.import_module("two_kernels")
        assert module.outer(np.array([0.0, 2.0])) == 2469
        return module

    return load


def was_cached(module):
    return bool(module.outer.entry.stats.cache_hits)


def test_a_callee_gets_no_machine_code_and_no_references_are_counted(fresh):
    module = fresh()
    (callee,), (entry,) = module.inner.callee.overloads.values(), module.outer.entry.overloads.values()
    assert not list(callee.library.get_defined_functions()), "see _CalleeLibrary"
    assert not entry.target_context.enable_nrt, "see `_nrt` in Kernel"
    assert was_cached(fresh()), "see `_cache` in Kernel"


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


def test_python_can_call_any_kernel(fresh):
    assert fresh().inner(np.array([2.0])) == 2469


def test_a_users_own_fastmath_does_not_reach_a_kernel():
    def cancel(large):
        pass

    overload(cancel)(lambda large: lambda large: (large + 1.0) - large)
    assert jit.kernel(lambda large: cancel(large))(1e20) == 0
    assert numba.njit(lambda large: cancel(large), fastmath=True)(1e20) == 1
    assert jit.kernel(lambda large: 2 * cancel(large))(1e20) == 0
