"""Auditing a result of the port on its own, whatever R did."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import MALFORMED, Check, Tolerances, failed
from pyclustrd.parity.r.values import fields_of


class _Watched(dict[str, Any]):
    """Fields that note which of them were read, so that none can escape the audit."""

    def __init__(self, result: Any) -> None:
        super().__init__(fields_of(result))
        self.read: list[str] = []

    def __getitem__(self, name: str) -> Any:
        self.read.append(name)
        return super().__getitem__(name)


def audit(case: Case, result: Any, tolerances: Tolerances, inside: str = "") -> list[Check]:
    """The checks of the function's audit. `inside` names the field that holds this result within another."""
    recompute, checks = case.definition.audit, []
    if recompute is None:
        return []
    try:
        fields = _Watched(result)
    except TypeError as fault:
        return [failed(inside or "result", str(fault))]
    try:
        with np.errstate(all="ignore"):
            for check in recompute(case, fields, tolerances):
                checks.append(check)  # one by one, to keep those before a malformed field
    except MALFORMED as fault:
        name = fields.read[-1] if fields.read else "the call"
        missing = fields.read and name not in fields
        checks.append(failed(name, "is missing" if missing else f"is malformed: {fault}"))
    else:
        checks += [failed(name, "no audit covers this field") for name in fields if name not in fields.read]
    return [replace(check, name=f"{inside}: {check.name}") for check in checks] if inside else checks
