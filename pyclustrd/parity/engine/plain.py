"""The short way to declare a function: name R's, and the freedoms that `assert_same` should allow.

R's side is r_scripts/wrappers/plain.R. There is no audit and no tie: R's answer is the only one that passes.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import pyclustrd
from pyclustrd.core.summary import Summarised
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Comparison, Tolerances, holds
from pyclustrd.parity.engine.declaration import Function, declare
from pyclustrd.parity.engine.objects import as_fields
from pyclustrd.parity.r.conversion import names_of
from pyclustrd.parity.r.values import Fields
from pyclustrd.parity.same.walk import differences

VALUE = "value"  # the one field of a result that is a single number, vector or table


def declare_plain(
    original: str,
    up_to: Mapping[str, str] | None = None,
    noise: float = 1e-12,
    field: str = VALUE,
    takes_categories: bool = False,
    **more: Any,
) -> Function:
    """Declare the port of `original`, which is named as in "cluster::pam".

    `up_to` gives freedoms by field. A difference below the share `noise` of a field's largest number is
    rounding. `field` names a result that has no fields. `more` are further fields of the `Function`.
    """
    package, name = original.split("::")

    def port(data: Any, /, **arguments: Any) -> Any:
        result = getattr(pyclustrd, name)(data, **arguments)
        return result if isinstance(result, Summarised) else {field: result}

    return declare(
        Function(
            name,
            port,
            _Comparer(up_to or {}, noise, field),
            original=original,
            packages=() if package in ("base", "stats") else (package,),
            takes_categories=lambda case: takes_categories,
            **more,
        )
    )


@dataclass(frozen=True)
class _Comparer:
    up_to: Mapping[str, str]
    noise: float
    field: str

    def __call__(self, case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
        """A check for each field. Those with a freedom are aligned together, and so are compared together."""
        ours, theirs = self._named(a), self._named(b)
        names = list({**theirs, **ours})
        checks: list[Check] = []
        for group in [[name for name in names if name in self.up_to]] + [
            [name] for name in names if name not in self.up_to
        ]:
            own, other = ({name: side[name] for name in group if name in side} for side in (ours, theirs))
            slack = self.noise * min(filter(None, map(_largest, other.values())), default=0)
            found = differences(own, other, up_to=self.up_to, rtol=tolerances.objective, atol=slack)
            for name in group:
                faults = [str(each) for each in found if each.route[:1] in ((), (name,))]
                if _has_row_names(other.get(name)) and not _has_row_names(own.get(name)):
                    faults.append("only theirs has names for the rows")
                checks.append(holds(name, not faults, "; ".join(faults[:3])))
        return Comparison(checks)

    def _named(self, fields: Fields) -> Fields:
        """Under the port's names, and with names of rows as R holds them."""
        named = {self.field if name == VALUE else name.replace(".", "_"): fields[name] for name in fields}
        return {name: _with_rs_names(as_fields(value)) for name, value in named.items()}


def _with_rs_names(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _with_rs_names(field) for name, field in value.items()}
    if isinstance(value, pd.Index):
        return None if (names := names_of(value)) is None else np.array(names)
    return value


def _has_row_names(value: Any) -> bool:
    if not isinstance(value, pd.Series | pd.DataFrame):
        return False
    return list(map(str, value.index)) != list(map(str, range(len(value))))


def _largest(value: Any) -> float:
    """Of the finite numbers in it, or 0."""
    if isinstance(value, dict | pd.DataFrame):
        return max((_largest(part) for _, part in value.items()), default=0.0)
    numbers = np.asarray(value)
    return float(np.abs(numbers[np.isfinite(numbers)]).max(initial=0)) if numbers.dtype.kind == "f" else 0.0
