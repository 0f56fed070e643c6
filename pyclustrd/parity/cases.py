"""A parity case: one call, declared once, that the port and R can both run."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.inputs import check_data
from pyclustrd.parity.checks import STRICT, Comparison, Tolerances
from pyclustrd.parity.session import WRAPPERS, RResult, shared_session
from pyclustrd.parity.values import Fields, fields_of

_TABLES = ("fits", "analyses")  # the modules whose FUNCTIONS a case can name


@dataclass(frozen=True)
class Function:
    """A ported function. Its R side is the file of the same name in r_scripts/wrappers/."""

    name: str
    port: Callable[..., Any]
    compare: Callable[[Case, Fields, Fields, Tolerances], Comparison]
    essentials: tuple[str, ...] = ()  # the fields that a recording of many seeds keeps; all if empty

    @property
    def wrapper(self) -> Path:
        return WRAPPERS / f"{self.name}.R"


def function_named(name: str) -> Function:
    known: list[str] = []
    for module in _TABLES:
        table = import_module(f"pyclustrd.parity.{module}").FUNCTIONS
        if name in table:
            return table[name]
        known += table
    raise ValueError(f"{name!r} has no R side to be checked against; these have: {', '.join(known)}")


@dataclass(frozen=True, eq=False)
class Case:
    """`arguments` have the port's names. `seed` is an int or an RRandom, which is never advanced."""

    name: str
    function: str | Function
    data: Any = field(repr=False)
    arguments: Mapping[str, Any] = field(default_factory=dict)
    seed: Any = None

    @property
    def definition(self) -> Function:
        return function_named(self.function) if isinstance(self.function, str) else self.function

    @property
    def function_name(self) -> str:
        return self.function if isinstance(self.function, str) else self.function.name

    @property
    def continues_stream(self) -> bool:
        return hasattr(self.seed, "state")

    @property
    def call(self) -> str:
        """The call, for people."""
        words = [f"{name}={_brief(value)}" for name, value in self.arguments.items()]
        if self.seed is not None:
            words.append(f"seed={'<stream>' if self.continues_stream else self.seed}")
        return f"{self.function_name}({', '.join(['data', *words])})"

    @property
    def r_data(self) -> Any:
        """The data as float64, with their names. What the port refuses goes to R as it is."""
        try:
            checked = check_data(self.data)
        except ValueError:
            return self.data
        return checked.labelled(checked.values, checked.rows, checked.columns)

    @property
    def r_arguments(self) -> Fields:
        """What R's wrapper is given. None stands for an argument that is left out."""
        given = {"data": self.r_data, **self.arguments}
        return {name: value for name, value in given.items() if value is not None and name != "n_jobs"}

    def run_port(self, stream: Any = None) -> Any:
        """The port's result. A `stream` takes the place of the case's own, and is advanced."""
        seed = copy.deepcopy(self.seed) if stream is None else stream
        return self.definition.port(self.data, **self.arguments, **({} if seed is None else {"seed": seed}))

    def run_r(self, timeout: float | None = None) -> RResult:
        return shared_session().call(self.definition.wrapper, self.r_arguments, self.seed, timeout)

    def compare(self, ours: Any, theirs: Any, tolerances: Tolerances = STRICT) -> Comparison:
        """Compare two results of this call, from either side."""
        a, b = (fields_of(side.value if isinstance(side, RResult) else side) for side in (ours, theirs))
        return self.definition.compare(self, a, b, tolerances)


def _brief(value: Any) -> str:
    long = isinstance(value, np.ndarray | pd.Series | pd.DataFrame | list | tuple) and len(value) > 8
    return f"<{len(value)} values>" if long else repr(value)
