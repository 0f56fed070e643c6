"""A parity case: one call, declared once, that the port and R can both run."""

from __future__ import annotations

import copy
import inspect
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.factors import as_factor
from pyclustrd.core.inputs import as_pandas, check_data, is_frame
from pyclustrd.core.summary import Summarised
from pyclustrd.parity.engine.checks import MALFORMED, STRICT, Comparison, Tolerances, equal, failed
from pyclustrd.parity.engine.declaration import Function, function_named
from pyclustrd.parity.engine.objects import as_fields
from pyclustrd.parity.r.session import Answer, RResult, shared_session
from pyclustrd.parity.r.values import Fields, fields_of

STREAM = "the stream's next draw"


@dataclass(frozen=True, eq=False)
class Case:
    """`arguments` have the port's names. `seed` is an int or an RRandom, which is never advanced."""

    name: str
    function: str | Function
    data: Any = field(repr=False)
    arguments: Mapping[str, Any] = field(default_factory=dict)
    seed: Any = None
    unit: float = field(default=1.0, repr=False)  # of a nudged case: see `ties`

    @classmethod
    def of_call(cls, name: str, function: Any, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Case:
        """The case of `function(*arguments, **keywords)`."""
        if not (inspect.isfunction(function) and function.__module__.startswith("pyclustrd.")):
            raise TypeError(f"expected a function such as pyclustrd.cluspca, or a Case, not {function!r:.80}")
        signature = inspect.signature(function)
        given = signature.bind(*arguments, **keywords).arguments
        for key, parameter in signature.parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                given.update(given.pop(key, {}))
        data, seed = given.pop(next(iter(signature.parameters)), None), given.pop("seed", None)
        if seed is None and "seed" in signature.parameters and function_named(function.__name__).draws(given):
            raise ValueError(f"pass seed= to {function.__name__}: without one, no two runs start alike")
        return cls(name, function.__name__, data, given, seed)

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

    def argument(self, name: str, default: Any = None) -> Any:
        given = self.arguments.get(name)
        return default if given is None else given

    @cached_property
    def r_data(self) -> Any:
        """A copy of the data as float64, with their names. What the port refuses goes to R as it is."""
        if self.definition.takes_categories(self) and is_frame(self.data):
            return _with_factors(as_pandas(self.data))
        try:
            checked = check_data(self.data)
        except ValueError:
            return as_fields(self.data)
        return checked.labelled(checked.values, checked.rows, checked.columns)

    @property
    def r_arguments(self) -> Fields:
        """What R's wrapper is given. None stands for an argument that is left out."""
        named = {"data_" if name == "data" else name: _plain(value) for name, value in self.arguments.items()}
        given = {"data": self.r_data, **named}
        return {name: value for name, value in given.items() if value is not None and name != "n_jobs"}

    @property
    def wrapper_arguments(self) -> Fields:
        """The shared wrapper is also told which function to call."""
        original = self.definition.original
        return {**self.r_arguments, ".original": original} if original else self.r_arguments

    def run_port(self, stream: Any = None) -> Any:
        """The port's result. A `stream` takes the place of the case's own, and is advanced."""
        seed = copy.deepcopy(self.seed) if stream is None else stream
        return self.definition.port(self.data, **self.arguments, **({} if seed is None else {"seed": seed}))

    def port_answer(self) -> Answer:
        """The port's result or refusal, and where it left the stream."""
        stream = copy.deepcopy(self.seed) if self.continues_stream else None
        try:
            with warnings.catch_warnings(
                action="ignore", category=UserWarning
            ):  # advice, and no part of a result
                value = self.run_port(stream)
        except ValueError as refusal:
            return Answer(error=str(refusal))
        return Answer(value, next_draw=None if stream is None else float(stream.runif(1)[0]))

    def run_r(self, timeout: float | None = None, mended: bool = False) -> RResult:
        function = self.definition
        return shared_session().call(
            function.wrapper, self.wrapper_arguments, self.seed, timeout, mended, function.packages, self.unit
        )

    def compare(self, ours: Any, theirs: Any, tolerances: Tolerances = STRICT) -> Comparison:
        """Compare two results or answers of this call, from either side."""
        a, b = (side if isinstance(side, Answer) else Answer(side) for side in (ours, theirs))
        try:
            comparison = self.definition.compare(self, fields_of(a.value), fields_of(b.value), tolerances)
        except MALFORMED as fault:
            return Comparison([failed("shape", f"the two results cannot be set side by side ({fault!r})")])
        if not self.continues_stream or a.next_draw is None or b.next_draw is None:
            return comparison
        return replace(comparison, checks=[*comparison.checks, equal(STREAM, a.next_draw, b.next_draw)])


def _with_factors(table: pd.DataFrame) -> pd.DataFrame:
    """Numbers as float64, flags as they are, and every other column as a factor in the port's order."""
    table = table.astype({name: float for name, dtype in table.dtypes.items() if dtype.kind in "iuf"})
    for name, cells in table.items():
        if cells.dtype.kind not in "bf" and not isinstance(cells.dtype, pd.CategoricalDtype):
            codes, factor = as_factor(cells)
            table[name] = pd.Categorical.from_codes(codes, factor.levels)
    return table.copy()


def _plain(argument: Any) -> Any:
    """A column of labels counts by its values, whichever dtype of pandas holds them."""
    special = isinstance(getattr(argument, "dtype", None), pd.api.extensions.ExtensionDtype)
    return argument.astype(object) if special else as_fields(argument)


def _brief(value: Any) -> str:
    if inspect.isfunction(value):
        return value.__name__
    if isinstance(value, Summarised):
        return f"<{type(value).__name__}>"
    if isinstance(value, np.ndarray | pd.DataFrame) and value.ndim > 1:
        return f"<{' x '.join(map(str, value.shape))} values>"
    if isinstance(value, np.ndarray | pd.Series) and value.ndim:
        value = value.tolist()
    return f"<{len(value)} values>" if isinstance(value, list | tuple) and len(value) > 8 else repr(value)
