"""What pyclustrd/core/compiler/ needs of Numba's internals. If one fails, a new Numba has changed them."""

import importlib
import operator
import sys
from typing import NamedTuple

import numba
import numpy as np
import pytest
from numba import types
from numba.core.compiler_machinery import _pass_registry
from numba.extending import overload

from pyclustrd.core.compiler import pipeline
from pyclustrd.core.jit import by_reference, step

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


@pytest.fixture(autouse=True)
def _as_in_a_first_call(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", None)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Imports the steps above as a new process would."""
    (tmp_path / "two_steps.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)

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
    known = {type(one.pass_inst).__name__ for one in _pass_registry._registry.values()}
    assert known >= pipeline._IDLE_PASSES, "the passes have other names: see _IDLE_PASSES"
    assert entry.type_annotation is None, "idle passes are run: see lean_options"
    assert "insertvalue" in str(callee.library._shared_module), "a callee is optimised twice: see _Library"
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


@by_reference
class Arrays(NamedTuple):
    source: np.ndarray
    target: np.ndarray


def test_a_loop_over_items_has_short_code(monkeypatch):
    @step
    def copy(arrays):
        for row in range(len(arrays.source)):
            for column in range(arrays.source.shape[1]):
                arrays.target[row, column] = arrays.source[row, column]

    functions, add = [], pipeline._Library.add_ir_module

    def spy(library, module):
        functions.extend(function for function in module.functions if not function.is_declaration)
        add(library, module)

    monkeypatch.setattr(pipeline._Library, "add_ir_module", spy)
    copy(Arrays(np.ones((2, 2)), np.ones((2, 2))))
    own, wrapper = functions
    assert "sdiv" not in str(own), "a range has Numba's own code: see _Lower"
    assert "alloca {i8*" not in str(own), "an array is copied to be read: see _Lower"
    (pointer,) = own.args[2:]  # after those for the result and for an error
    assert "noalias" in pointer.attributes, "fields are read again and again: see _Lower"
    assert "optnone" in wrapper.attributes, "the wrapper has another name: see _Library"


def test_an_operator_is_looked_up_once(monkeypatch):
    def update(values):
        values[0] = abs(values[0] * values[1])

    step(update)(np.ones(2))
    asked, resolve = set(), types.Function.get_call_type

    def spy(function, context, *rest):
        asked.add(function.typing_key)
        return resolve(function, context, *rest)

    monkeypatch.setattr(types.Function, "get_call_type", spy)
    step(update)(np.ones(2))
    # The product is asked for once more when its code is written.
    assert asked == {abs, operator.mul}, "Numba asks in another way: see _remembering"


def test_a_users_own_fastmath_does_not_reach_a_step():
    def cancel(large):
        pass

    overload(cancel)(lambda large: lambda large: (large + 1.0) - large)
    assert step(lambda large: cancel(large))(1e20) == 0
    assert numba.njit(lambda large: cancel(large), fastmath=True)(1e20) == 1
    assert step(lambda large: 2 * cancel(large))(1e20) == 0
