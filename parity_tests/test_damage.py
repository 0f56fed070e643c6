"""Every field of every ported function, damaged in turn, fails under each passing verdict and each entry."""

from dataclasses import is_dataclass, replace

import numpy as np
import pandas as pd
import pytest

from pyclustrd.parity import Verdict
from pyclustrd.parity.engine import recordings
from pyclustrd.parity.engine.judging import judge
from pyclustrd.parity.ported import FUNCTIONS, entries
from pyclustrd.parity.r.values import fields_of, stored_fields

from .examples import IDENTICAL, KNOWN, SAME, TIES, UNDECIDED
from .heavy import fall_back_on_recordings

EXAMPLES = {
    f"{verdict.name.lower()}-{name}": (case, verdict, name)
    for verdict, cases in zip(Verdict, (IDENTICAL, SAME, TIES, KNOWN, UNDECIDED), strict=False)
    for name, case in cases.items()
}
FREE = {"cmdscale": ["points negated"]}  # the signs of axes on which no other field hangs


def on_numbers(value, change):
    """The value with its numbers changed and its names kept, or None if it has no numbers."""
    if isinstance(value, pd.DataFrame):
        return value.apply(lambda column: change(1.0 * column) if column.dtype.kind in "biuf" else column)
    if np.asarray(value).dtype.kind in "biuf":
        return change(1.0 * (value if isinstance(value, pd.Series) else np.asarray(value)))
    return None


def shuffled(value):
    if isinstance(value, str):
        return value[::-1]
    if isinstance(value, pd.Series | pd.DataFrame):
        return value.iloc[np.roll(np.arange(len(value)), 1)].set_axis(value.index)
    return np.roll(value, 1, axis=0) if np.ndim(value) else None


def differs(value, damaged):
    """Zero but for rounding stays zero, however it is scaled."""
    a, b = (np.ravel(side).tolist() for side in (value, damaged))
    return any(x != y if isinstance(x, str) else abs(x - y) > 1e-12 for x, y in zip(a, b, strict=True))


def damages(result):
    """Each damage that changes the meaning, by name, with the fields that it leaves."""
    fields = fields_of(result)
    for name, value in fields.items():
        if name != "solution":  # R's own results have none
            yield f"{name} absent", {other: item for other, item in fields.items() if other != name}
        if value is None:
            continue
        yield f"{name} None", {**fields, name: None}
        if name not in stored_fields(result):  # an object that a result keeps for its own methods
            continue
        if is_dataclass(value):
            yield from ((f"{name}.{how}", {**fields, name: inner}) for how, inner in damages(value))
            continue
        changed = {"negated": on_numbers(value, np.negative), "shuffled": shuffled(value)}
        if not name.startswith("time"):  # a slower run is as right
            changed["scaled"] = on_numbers(value, lambda numbers: 1.001 * numbers)
        for how, damaged in changed.items():
            if damaged is not None and differs(value, damaged):
                yield f"{name} {how}", {**fields, name: damaged}


def damaging(case, damage):
    """The case with a port that damages each result alike, also those on nudged data."""

    def port(data, **arguments):
        result = case.definition.port(data, **arguments)
        return next((fields for name, fields in damages(result) if name == damage), fields_of(result))

    return replace(case, function=replace(case.definition, port=port))


def test_every_function_and_entry_has_an_example():
    assert {case.function_name for case in IDENTICAL.values()} == set(FUNCTIONS)
    faults = {name: entry for name, entry in entries().items() if entry.is_fault}
    assert set(KNOWN) == {name for name, entry in faults.items() if entry.mended or entry.shown_by}


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_damage_fails(example, parity, remembering_r, tmp_path, record_property, monkeypatch):
    case, verdict, name = EXAMPLES[example]
    if "factoextra" in case.definition.packages:
        fall_back_on_recordings(parity, monkeypatch)
    outcome = parity.check(case, allow_undecided=verdict is Verdict.UNDECIDED)
    assert outcome.verdict is verdict, outcome.explain()
    assert verdict is not Verdict.KNOWN or name in [entry.name for entry in outcome.differences]
    recordings.write(tmp_path / "case.json", [case], [outcome.theirs])
    [recorded] = recordings.read(tmp_path / "case.json", [case], "")
    sources = [(recorded, False), *[(outcome.theirs, True)] * outcome.live]

    def verdicts(damage):
        return {judge(damaging(case, damage), theirs, live=live).verdict for theirs, live in sources}

    assert verdicts("none") == {verdict}
    names = [] if outcome.ours is None else [name for name, _ in damages(outcome.ours)]
    assert [name for name in names if verdicts(name) != {Verdict.MISMATCH}] == FREE.get(
        case.function_name, []
    )
    record_property("damages", len(names))
