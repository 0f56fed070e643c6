"""Recordings, and the verdicts that come from setting them against the port and against live R."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyclustrd import RRandom, datasets, dist, hclust
from pyclustrd.parity import Case, Mode, Verdict, check
from pyclustrd.parity.engine import recordings
from pyclustrd.parity.engine.judging import judge
from pyclustrd.parity.engine.recordings import RecordingError
from pyclustrd.parity.r.session import RResult
from pyclustrd.parity.r.values import decode, encode, fields_of

SAMPLE = Path(__file__).with_name("recording_format_1.json")
CASE = Case("sample", "cluspca", datasets.simulated(as_printed=True), {"nclus": 3, "ndim": 2, "nstart": 1}, 1)


@pytest.fixture
def path(tmp_path):
    copy = tmp_path / "case.json"
    copy.write_bytes(SAMPLE.read_bytes())
    return copy


def test_the_frozen_sample_of_format_1_still_opens():
    outcome = check(CASE, SAMPLE, mode=Mode.RECORDED)
    assert (outcome.verdict, outcome.live) == (Verdict.IDENTICAL, False)
    assert outcome.theirs.versions["clustrd"] == "1.4.0"


def test_values_are_stored_without_loss(tmp_path):
    numbers = np.append(np.random.default_rng(0).normal(size=8) * 1e-300, [-0.0, np.nan, np.inf, 3.0])
    table = pd.DataFrame({"é": numbers, "n": np.arange(12)}, index=list("abcdefghijkl"))
    value = {"matrix": numbers.reshape(3, 4), "table": table, "named": table["n"], "empty": np.empty((0, 2))}
    recordings.write(
        tmp_path / "case.json", [CASE], [RResult(value, warnings=("careful",), versions={"R": "4"})]
    )
    [result] = recordings.read(tmp_path / "case.json", [CASE], "")
    assert result.value["matrix"].tobytes() == numbers.tobytes()
    assert result.value["empty"].shape == (0, 2)
    pd.testing.assert_frame_equal(result.value["table"], table, check_exact=True)
    pd.testing.assert_series_equal(result.value["named"], table["n"], check_names=False)
    assert (result.warnings, result.versions) == (("careful",), {"R": "4"})
    assert decode(encode([None, True, "x", range(2)])) == [None, True, "x", [0, 1]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"data": CASE.data.map(lambda x: np.nextafter(x, 99))}, "the values of the data have changed"),
        ({"data": CASE.data[:-1]}, r"of shape \(42, 6\) and are now \(41, 6\)"),
        ({"data": CASE.data.rename(columns={"V1": "x"})}, "column names of the data have changed"),
        ({"arguments": {**CASE.arguments, "nclus": 4}}, "with nclus 3, and the call now has 4"),
        ({"arguments": {**CASE.arguments, "scale": False}}, "with scale None, and the call now has False"),
        ({"seed": 2}, r"with seeds \[1\], and the call now has \[2\]"),
        ({"seed": RRandom(1)}, "with seeds"),
    ],
)
def test_a_stale_recording_says_what_changed_and_what_to_run(path, change, message):
    with pytest.raises(RecordingError, match=f"case.json is stale: .*{message}.*pytest --record-r"):
        check(replace(CASE, **change), path, mode=Mode.RECORDED)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-40], "is damaged"),
        (lambda text: b"", "is damaged"),
        (lambda text: b"[]", "is damaged"),
        (lambda text: b"\xff" + text, "is damaged"),
        (lambda text: text.replace(b'"criterion": ', b'"criterion": 1'), "does not match its checksum"),
        (lambda text: text.replace(b'"format": 1', b'"format": 3'), "has format 3"),
    ],
)
def test_a_damaged_recording_says_so(path, damage, message):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(RecordingError, match=f"{message}.*pytest --record-r"):
        check(CASE, path, mode=Mode.RECORDED)


def test_windows_line_ends_are_no_damage(path):
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert check(CASE, path, mode=Mode.RECORDED).passed


def test_a_failed_write_leaves_the_old_recording(path):
    with pytest.raises(TypeError):
        recordings.write(path, [CASE], [RResult({"x": object()})])
    assert path.read_bytes() == SAMPLE.read_bytes()
    assert list(path.parent.iterdir()) == [path]


def test_an_error_on_one_side_is_a_mismatch_and_on_both_no_pass():
    [recorded] = recordings.read(SAMPLE, [CASE], "")
    impossible, error = replace(CASE, arguments={"nclus": 99}), RResult(error="no good")
    outcomes = [judge(CASE, error), judge(impossible, recorded), judge(impossible, error)]
    assert [outcome.verdict for outcome in outcomes] == [Verdict.MISMATCH, Verdict.MISMATCH, Verdict.REFUSED]
    assert not any(outcome.passed for outcome in outcomes)
    assert "only R fails: no good" in outcomes[0].explain()
    assert "only the port refuses the call: nclus=99" in outcomes[1].explain()


def test_a_stream_left_elsewhere_is_a_mismatch():
    case, stream = replace(CASE, seed=RRandom(1)), RRandom(1)
    fields = fields_of(case.run_port(stream))
    right, wrong = stream.runif(2)
    assert judge(case, RResult(fields, next_draw=right)).verdict is Verdict.IDENTICAL
    assert judge(case, RResult(fields, next_draw=wrong)).verdict is Verdict.MISMATCH


def test_a_change_in_r_is_told_from_a_change_in_the_port(live_r, path):
    def drifted(data, seed, **arguments):
        return replace(CASE.definition.port(data, seed=seed + 2, **arguments), seed=seed)

    broken = replace(CASE, function=replace(CASE.definition, port=drifted))
    outcome = check(broken, path)
    assert not outcome.passed
    assert "the difference is on the port's side" in outcome.reason

    # As if an older R had given what the drifted port gives.
    recordings.write(path, [CASE], [replace(CASE, seed=3).run_r()])
    outcome = check(broken, path)
    assert not outcome.passed
    assert "R has changed" in outcome.reason
    assert "The port still matches the recording" in outcome.reason
    outcome = check(CASE, path)
    assert not outcome.passed
    assert "R has changed" in outcome.reason


def test_recording_twice_writes_the_same_bytes(live_r, tmp_path):
    case = replace(CASE, function="CDpca", arguments={"P": 3, "Q": 2, "r": 1})
    for name in "ab":
        assert check(case, tmp_path / name, mode=Mode.RECORD).passed
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_a_tree_whose_rows_have_names_in_several_levels(live_r, tmp_path):
    distances = dist(CASE.data.set_axis(pd.MultiIndex.from_product([["a", "b"], range(21)])))
    for case in (Case("tree", "hclust", distances), Case("cut", "cutree", hclust(distances), {"k": 3})):
        for mode in (Mode.RECORD, Mode.RECORDED):
            assert check(case, tmp_path / "case.json", mode=mode).verdict is Verdict.IDENTICAL
