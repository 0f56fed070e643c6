"""What becomes of each call that a script made: the Python call and its verdict, or why it has none."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import dataclass, is_dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.parity.engine.checks import some
from pyclustrd.parity.engine.verdicts import Outcome, Verdict
from pyclustrd.parity.migration.capture import RCall
from pyclustrd.parity.migration.script_call import ScriptCall, is_repeated
from pyclustrd.parity.migration.translation import PythonCall, Untranslatable, translate
from pyclustrd.parity.r.session import RResult
from pyclustrd.parity.r.values import Fields, stored_fields

MOST_NUMBERS = 20_000_000  # in the data and result of one call: 400 MB of JSON


@dataclass(frozen=True)
class Step:
    """A call of the script, and what became of it."""

    function: str
    line: int
    in_r: list[str]
    test: str = ""
    in_python: str = ""
    outcome: Outcome | None = None
    remarks: tuple[str, ...] = ()  # where the Python call is not the plain reading of R's
    seconds: tuple[float | None, float | None] = (None, None)  # R's, and the port's once it is compiled
    obstacle: str | None = None  # why it has no test


def checked(step: Step, call: RCall) -> tuple[Step, PythonCall, ScriptCall]:
    """Raises Untranslatable or RFailure."""
    try:
        python = translate(call)
        if (size := _size(python.case.data) + _size(python.case.port_answer().value)) > MOST_NUMBERS:
            raise Untranslatable(f"it has {size:,} numbers to store, and the limit is {MOST_NUMBERS:,}")
        python, script_call, replay = _as_r_took_it(python, call)
        outcome = script_call.verdict(replay)
    except (TypeError, ValueError, NotImplementedError) as refusal:
        raise Untranslatable(f"the port does not take this call: {refusal}") from None
    if outcome.verdict is Verdict.REFUSED:
        raise Untranslatable(f"it fails on both sides ({outcome.reason})")
    if call.interleaved and not (script_call.repeatable or outcome.passed):
        raise Untranslatable(
            f"R drew `{call.interleaved[0]}` from the random stream in the middle of the call, which no "
            "Python call can repeat. Compute it in a line of its own, before the call"
        )
    began = time.perf_counter()
    script_call.case.port_answer()
    seconds = replay.seconds, time.perf_counter() - began
    return (
        replace(step, outcome=outcome, remarks=_remarks(python, call), seconds=seconds),
        python,
        script_call,
    )


def _as_r_took_it(python: PythonCall, call: RCall) -> tuple[PythonCall, ScriptCall, RResult]:
    """The Python call, what the script got, and R's answer to the Python call.

    The port takes text for categories, and R can leave it out. R shows which it did, by repeating its answer.
    """
    if call.error is None and (text := _text_columns(python)):
        without = translate(call, left_out=text)
        got, kept = call.answer(without.case), ~python.data.columns.isin(text)
        script_call, replay = _replayed(without, call, replace(got, value=_without(got.value, kept)))
        if script_call.repeatable:
            return without, script_call, replay
    got = call.answer(python.case)
    if inherited := _inherited(python, call):
        got = replace(got, value={**got.value, **dict.fromkeys(inherited, False)})
    return python, *_replayed(python, call, got)


def _replayed(python: PythonCall, call: RCall, got: RResult) -> tuple[ScriptCall, RResult]:
    case = python.case
    replay = case.run_r()
    if isinstance(got.value, dict) and isinstance(replay.value, dict) and not call.method:
        # A wrapper also keeps what R discards, such as the unrounded grid of tuneclus.
        got = replace(got, value={**replay.value, **got.value})
    return ScriptCall(int(call.lines[0]), case, got, is_repeated(case, got, replay)), replay


def _text_columns(python: PythonCall) -> tuple[str, ...]:
    case = python.case
    if not (isinstance(python.data, pd.DataFrame) and case.definition.takes_categories(case)):
        return ()
    text = tuple(str(name) for name, dtype in python.data.dtypes.items() if _is_text(dtype))
    return text if len(text) < python.data.shape[1] else ()


def _is_text(dtype: Any) -> bool:
    """Dates and times too, which R has neither as numbers nor as factors."""
    return dtype.kind in "OMm" and not isinstance(dtype, pd.CategoricalDtype)


def _without(result: Fields, kept: Any) -> Fields:
    """The result with only the `kept` columns in `odata`, where clustrd hands back all that it was given."""
    inner = {name: _without(item, kept) for name, item in result.items() if isinstance(item, dict)}
    data = {"odata": result["odata"].loc[:, kept]} if "odata" in result else {}
    return {**result, **inner, **data}


def _inherited(python: PythonCall, call: RCall) -> list[str]:
    """The fields in which prcomp reports, as its own, what `scale` once did to its data."""
    if call.name != "prcomp" or call.method or call.result is None:
        return []
    asked = {"center": python.case.argument("center", True), "scale": python.case.argument("scale", False)}
    return [name for name in asked if asked[name] is False and f"scaled:{name}" in call.data_attributes]


def _remarks(python: PythonCall, call: RCall) -> tuple[str, ...]:
    remarks = []
    if python.left_out:
        remarks.append(
            f"R left out {_quoted(python.left_out)}: it takes numbers and factors, but not text. "
            "This call does the same, to give R's answer. pyclustrd itself would take text for categories."
        )
    remarks += [
        f"R's `${name}` only repeats what `scale` had left on the data, and this call did not apply it. "
        f"It is not compared, and pyclustrd's `.{name}` is False."
        for name in _inherited(python, call)
    ]
    if call.method:
        remarks.append(f"The script got its answer from `{call.method}`, and not from R's own method.")
    if unused := [name or "..." for name in call.unused if name in call.unknown]:
        remarks.append(f"R never evaluated {_quoted(unused)}, so this call does without.")
    return tuple(remarks)


def _quoted(names: Iterable[str]) -> str:
    return some(f"`{name}`" for name in names)


def _size(value: Any) -> int:
    if isinstance(value, dict) or is_dataclass(value):
        return sum(map(_size, stored_fields(value).values()))
    return int(value.size) if isinstance(value, np.ndarray | pd.Series | pd.DataFrame) else 1
