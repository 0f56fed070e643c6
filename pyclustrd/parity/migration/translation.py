"""A call that R saw, as the Python call that a user would write."""

from __future__ import annotations

import inspect
import json
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import pyclustrd
from pyclustrd.parity.engine.objects import from_fields
from pyclustrd.parity.migration.capture import RCall
from pyclustrd.parity.ported import FUNCTIONS, Case
from pyclustrd.parity.r.conversion import Unconverted
from pyclustrd.parity.r.values import Fields

_LONGEST_LITERAL = 10


class Untranslatable(Exception):
    """A call that the port cannot be given. The message says why."""


@dataclass(frozen=True)
class Written:
    """A value that the test spells out."""

    value: Any
    source: str


@dataclass(frozen=True, eq=False)
class PythonCall:
    """An argument that is not `Written` is stored beside the test."""

    name: str
    data: Any
    keywords: Fields
    left_out: tuple[str, ...] = ()  # the columns of the data that it is not given

    @property
    def values(self) -> Fields:
        return {key: each.value if isinstance(each, Written) else each for key, each in self.keywords.items()}

    @property
    def case(self) -> Case:
        data = self.data.drop(columns=list(self.left_out)) if self.left_out else self.data
        return Case.of_call(self.name, getattr(pyclustrd, self.name), [data], self.values)


def translate(call: RCall, left_out: tuple[str, ...] = ()) -> PythonCall:
    parameters = inspect.signature(getattr(pyclustrd, call.name)).parameters
    given = {name: value for name, value in call.arguments.items() if value is not None}
    for name, value in given.items():
        if isinstance(value, Unconverted) and value.kind == "function":
            raise Untranslatable(f"`{name}` is a function that is not ported, and Python cannot run R's")
        if isinstance(value, Unconverted):
            raise Untranslatable(f"`{name}` is a {value.kind}, which the port does not take")
    if call.result is None and call.error is None:
        raise Untranslatable(
            "it did not return: an argument failed, or the script left it early, as at a warning"
        )
    if call.unknown and (call.method or call.error is not None):
        raise Untranslatable(
            f"`{call.unknown[0]}` could not be read without changing what the script computes"
        )
    if call.first not in given:
        raise Untranslatable("it was given no data")
    data, keywords = from_fields(given.pop(call.first)), {}
    if isinstance(data, dict):
        raise Untranslatable("its data are a list, and the port takes a table")
    passes_on = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    for name, value in given.items():
        stem = name.replace(".", "_").rstrip("_")
        if ours := next((each for each in (stem, f"{stem}_") if each in parameters), None):
            keywords[ours] = _written(from_fields(value))
        elif passes_on and stem.isidentifier():
            keywords[stem] = _written(from_fields(value))
        elif name not in (*call.at_default, *call.unused):
            raise Untranslatable(f"the port's {call.name} has no argument `{name}`")
    if missing := [
        name
        for name, each in list(parameters.items())[1:]
        if each.default is each.empty and each.kind is not each.VAR_KEYWORD and name not in keywords
    ]:
        raise Untranslatable(f"it was given no `{missing[0]}`")
    python = PythonCall(call.name, data, keywords, left_out)
    if "seed" not in parameters or not FUNCTIONS[call.name].draws(python.values):
        return python
    if call.kinds[0] != "Mersenne-Twister" or call.kinds[1] != "Inversion":
        raise Untranslatable(
            f"the port follows R's default generator, and not {' with '.join(call.kinds[:2])}"
        )
    if "seed" in keywords and call.kinds[2] != "Rejection":
        return _seeded(python, _stream(keywords["seed"].value, call.kinds[2]), call)
    return python if "seed" in keywords else _with_random_state(python, call)


def _written(value: Any) -> Any:
    """A scalar or a short vector as a literal. R's whole numbers are doubles, but read better as ints."""
    if inspect.isfunction(value):
        return Written(value, value.__name__)
    short = isinstance(value, np.ndarray) and value.ndim == 1 and len(value) <= _LONGEST_LITERAL
    cells = value.tolist() if short else [value]
    if not all(
        isinstance(cell, str | int) or (isinstance(cell, float) and math.isfinite(cell)) for cell in cells
    ):
        return value
    if all(isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**31 for cell in cells):
        cells = [int(cell) for cell in cells]
    words = list(map(literal, cells))
    return Written(cells, f"[{', '.join(words)}]") if short else Written(cells[0], words[0])


def literal(value: str | float) -> str:
    return json.dumps(value) if isinstance(value, str) and value.isascii() else repr(value)


def _stream(seed: int, sample_kind: str) -> Written:
    kind = "" if sample_kind == "Rejection" else f', sample_kind="{sample_kind}"'
    return Written(pyclustrd.RRandom(seed, sample_kind), f"RRandom({seed}{kind})")


def _with_random_state(python: PythonCall, call: RCall) -> PythonCall:
    """The plainest seed that stands for where R's stream was."""
    seed = int(call.last_seed) if isinstance(call.last_seed, int | float) else 0
    fresh = _stream(seed, call.kinds[2])
    if not np.array_equal(fresh.value.state[: len(call.state)], call.state):
        fresh.value.state[: len(call.state)] = call.state
        return _with_seed(python, fresh.value)
    by_stream, by_number = _with_seed(python, fresh), _with_seed(python, _written(seed))
    # R's own `seed=5` is not always `set.seed(5)`: tuneclus starts each of its fits from it again.
    alike = call.kinds[2] == "Rejection" and (not call.has_seed or _agree(by_number, by_stream))
    return by_number if alike else by_stream


def _seeded(python: PythonCall, stream: Written, call: RCall) -> PythonCall:
    by_stream = _with_seed(python, _stream(python.keywords["seed"].value, "Rejection"))
    if not _agree(python, by_stream) and python.case.port_answer().error is None:
        raise Untranslatable(f"the port cannot combine {call.name}'s own seed with sampling by rounding")
    return _with_seed(python, stream)


def _with_seed(python: PythonCall, seed: Any) -> PythonCall:
    return replace(python, keywords={**python.keywords, "seed": seed})


def _agree(first: PythonCall, second: PythonCall) -> bool:
    a, b = (call.case.port_answer() for call in (first, second))
    return a.error is None and b.error is None and first.case.compare(a, b).passed
