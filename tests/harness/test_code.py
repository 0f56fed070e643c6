"""Any R code: what comes back, what stays behind, and when its recording stands in."""

import contextlib
import datetime as dt
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from pyclustrd import RRandom
from pyclustrd.parity import Mode, RError, RWarning, Unconverted
from pyclustrd.parity.engine import recordings
from pyclustrd.parity.engine.code import Code, evaluate
from pyclustrd.parity.engine.recordings import RecordingError
from pyclustrd.parity.r import session
from pyclustrd.parity.r.locate import RUnavailable


@pytest.fixture
def path(tmp_path):
    return tmp_path / "code.json"


@pytest.fixture
def r(live_r, path):
    """The value as it comes from the recording that a live run has just written."""

    def r(source, seed=None, **inputs):
        code = Code.of(source, inputs, seed)
        evaluate(code, path, Mode.RECORD)
        return evaluate(code, path, Mode.RECORDED).result.unwrap()

    return r


def test_r_sees_each_kind_as_its_own(r):
    inputs = {
        "integer": 1,
        "numeric": 2**31,
        "logical": pd.NA,
        "NULL": None,
        "character": '"); stop("ran',
        "matrix": np.eye(2),
        "data.frame": pd.DataFrame({"a": [1]}),
        "ordered": pd.Categorical(["a"], ordered=True),
        "Date": dt.date(2020, 2, 29),
        "POSIXct": pd.Timestamp("2020-02-29 12:00"),
        "list": {"a": 1},
    }
    assert r("lapply(x, function(each) class(each)[1])", x=inputs) == {name: name for name in inputs}
    assert list(r("paste(x)", x=pd.arrays.FloatingArray(np.array([0, np.nan]), np.array([True, False])))) == [
        "NA",
        "NaN",
    ]
    assert r("format(x)", x=inputs["POSIXct"]) == "2020-02-29 12:00:00"


def test_objects_come_back_as_their_fields(r):
    value = r(
        """
        setClass("Point", representation(x = "numeric", tag = "character"))
        list(
          fit = lm(mpg ~ poly(wt, 2), mtcars), point = new("Point", x = c(1, 2), tag = "a"),
          f = sum, name = quote(a), e = globalenv(),
          counts = table(c("b", "a", "b")), cube = Titanic, odd = list(a = 1, 2, a = 3),
          when = as.POSIXlt("2020-01-01 10:00", "Asia/Tokyo"), gap = as.difftime(2, units = "weeks")
        )
        """
    )
    assert value["fit"]["coefficients"].index[0] == "(Intercept)"
    assert value["fit"]["model"]["poly(wt, 2)"].shape == (32, 2)
    marks = [value["fit"]["call"], value["fit"]["terms"], value["f"], value["name"], value["e"]]
    assert all(isinstance(mark, Unconverted) and mark != mark for mark in marks)
    assert (list(value["point"]["x"]), value["point"]["tag"]) == ([1, 2], "a")
    assert value["counts"].to_dict() == {"a": 1, "b": 2}
    assert (np.sum(value["cube"]), value["cube"].names[1]) == (2201, ["Male", "Female"])
    assert value["odd"] == {"a": 1, "[[2]]": 2, "a[[3]]": 3}
    assert (value["when"], value["gap"]) == (pd.Timestamp("2020-01-01 01:00Z"), dt.timedelta(days=14))


@pytest.mark.parametrize("can_fork", {session._CAN_FORK, False})
def test_nothing_reaches_the_next_call(r, monkeypatch, can_fork):
    monkeypatch.setattr(session, "_CAN_FORK", can_fork)
    session.shared_session(isolated=True).close()
    state = """list(
      ls(), getOption("digits"), search(), "splines" %in% loadedNamespaces(),
      getwd(), Sys.getenv("LEFT"), RNGkind()
    )"""
    before = repr(r(state))
    r(
        """left <- 1; options(digits = 3); library(splines); setwd(tempdir()); Sys.setenv(LEFT = "1")
        RNGkind("Wichmann-Hill"); c <- list <- runif <- attributes <- function(...) stop("mine"); 1"""
    )
    assert repr(r(state)) == before
    assert len({r("set.seed(1); 0"), r("runif(1)"), r("set.seed(1); 0"), r("runif(1)")}) == 3


def test_it_runs_as_under_rscript(r):
    assert (r("interactive()"), r("getOption('keep.source')")) == (False, False)
    with pytest.raises(RError, match="converted from warning"):
        r("options(warn = 2); as.integer('a'); 1")
    assert r("options(warn = 2); tryCatch(as.integer('a'), error = function(error) 7)") == 7
    with warnings.catch_warnings(action="error"):
        assert (
            r("options(warn = 2); suppressWarnings(warning('a')); options(warn = -1); warning('b'); 1") == 1
        )
    used = r("writeLines('a', file.path(tempdir(), 'left')); tempdir()")
    folder, files = r("list(tempdir(), list.files(tempdir(), all.files = TRUE, no.. = TRUE))")
    assert (folder != used, len(files), Path(used).exists()) == (True, 0, False)


def test_the_profile_is_read_as_under_rscript(live_r, tmp_path, monkeypatch):
    (tmp_path / "profile.R").write_text("options(digits = if (interactive()) 3 else 12)\n")
    (tmp_path / "digits.R").write_text("function() getOption('digits')\n")
    monkeypatch.setenv("R_PROFILE_USER", str(tmp_path / "profile.R"))
    with contextlib.closing(session.RSession(60)) as fresh:
        assert fresh.call(tmp_path / "digits.R", {}).value == 12


@pytest.mark.parametrize(
    "zone",
    [
        *(dt.timezone(dt.timedelta(hours=hours)) for hours in (-5, 0, 5.5, -0.5, 15)),
        "America/New_York",
        "dateutil/Asia/Kolkata",
    ],
    ids=str,
)
def test_a_time_keeps_its_clock_on_the_way_to_r_and_back(r, zone):
    times = pd.Series(pd.to_datetime(["2020-01-01 23:30", "2020-07-01 00:15"]).tz_localize(zone))
    clock, back = r("list(format(x), x)", x=times)
    assert list(clock) == ["2020-01-01 23:30:00", "2020-07-01 00:15:00"]
    assert [time.isoformat() for time in back] == [time.isoformat() for time in times]


def test_rs_zones_keep_their_clock(r):
    zones = ["UTC+2", "GMT-1", "<+0545>-5:45", "Etc/GMT+3", "EST5EDT", "no such zone", "Europe/Paris", ""]
    pairs = r(
        """Sys.setenv(TZ = "Asia/Tokyo")
        times <- c(lapply(zones, as.POSIXct, x = "2020-07-01 10:00"), list(.POSIXct(1593565200)))
        suppressWarnings(lapply(times, function(time) list(time, as.numeric(time))))""",
        zones=zones,
    )
    assert [(time.hour, time.minute, time.timestamp()) for time, _ in pairs] == [
        (10, 0, at) for _, at in pairs
    ]
    with pytest.raises(ValueError, match="cannot hold R's time zone"):
        r("as.POSIXct('2020-07-01', 'CET-1CEST,M3.5.0,M10.5.0/3')")


def test_polars_and_arrow_arrive_as_pandas_does(r):
    table = pd.DataFrame(
        {
            "real": pd.array([1.5, None, 2]),
            "count": pd.array([1, None, 3]),
            "flag": pd.array([True, None, False]),
            "word": ["a", None, "c"],
            "rank": pd.Categorical(["low", None, "mid"], ["low", "mid", "high"], ordered=True),
            "day": [dt.date(2020, 2, 29), None, dt.date(1900, 1, 1)],
            "time": pd.to_datetime(["2020-01-01 23:30", None, "2020-07-01 10:00"]).tz_localize("Asia/Tokyo"),
        }
    )
    arrow = pa.table(table)
    polars = pl.from_arrow(arrow).cast({"rank": pl.String}).cast({"rank": pl.Enum(["low", "mid", "high"])})
    for other in (arrow, polars, pa.concat_tables([arrow[:1], arrow[1:]])):
        assert r("identical(a, b)", a=table, b=other)
        assert r("identical(as.list(a), b)", a=table, b={name: other[name] for name in table})
    assert r("identical(a, b)", a=table, b=arrow.to_pandas(types_mapper=pd.ArrowDtype))
    assert list(r("paste(d$x)", d=pl.DataFrame({"x": [np.nan, None, 1]}))) == ["NaN", "NA", "1"]
    unordered = pd.DataFrame({"x": pd.Categorical([3, None], [3, 2, 1])})
    assert r("identical(a, b)", a=unordered, b=pa.table(unordered))


@pytest.mark.parametrize("name", ["AirPassengers", "presidents", "EuStockMarkets"])
def test_a_time_series_keeps_its_start_and_frequency(r, name):
    series = r(name)
    assert r(f"identical(tsp(x), tsp({name})) && identical(class(x), class({name}))", x=series)
    assert r(f"isTRUE(all.equal(x, {name} * 2))", x=series * 2)
    assert r("is.null(tsp(x))", x=series[1:])


def test_a_time_series_is_still_an_array(r):
    air = r("AirPassengers")
    assert (air.tsp[::2], air[0], type(air.mean()), air[1:].tsp) == ((1949, 12), 112, np.float64, None)


def test_a_seed_is_a_number_or_a_stream(r):
    stream = RRandom(7)
    first = stream.runif(1)[0]
    assert (r("runif(1)", seed=7), r("runif(1)", seed=stream)) == (first, stream.runif(1)[0])


def test_errors_and_warnings_are_recorded(r):
    with pytest.warns(RWarning, match="careful"), pytest.raises(RError, match="no good"):
        r("warning('careful'); stop('no good')")
    with pytest.raises(RError, match="unexpected"):
        r("1 +* 2")
    with pytest.raises(RError, match="nested more than 100"):
        r("x <- 1; for (i in 1:5000) x <- list(x); x")


def test_a_hang_is_stopped_and_a_crash_survived(r, monkeypatch):
    assert r("1") == 1
    with monkeypatch.context() as patch, pytest.raises(session.RTimeout):
        patch.setattr(session.shared_session(isolated=True), "timeout", 0.5)
        r("repeat {}")
    with pytest.raises(session.RCrashed, match="status -9"):
        r("tools::pskill(Sys.getpid(), 9)")
    with pytest.raises(session.RCrashed, match="status 0"):
        r("quit('no')")
    assert r("2") == 2


def test_a_stale_recording_says_what_changed(r, path, tmp_path):
    script = tmp_path / "script.R"
    script.write_text("x + y\n")
    assert r(script, seed=1, x=1, y=2.0) == 3

    def change(source=script, seed=1, **inputs):
        with pytest.raises(RecordingError, match=r"is stale: .*--record-r") as stale:
            evaluate(Code.of(source, {"x": 1} | inputs, seed), path, Mode.RECORDED)
        return str(stale.value)

    assert "the input y has changed" in change(y=2)
    assert "the input y is gone, and the input z is new" in change(z=2.0)
    assert "the seed was 1 and is now 2" in change(seed=2, y=2.0)
    assert "the code has changed" in change("x - y", y=2.0)
    script.write_bytes(b"x + y\r\n")
    assert evaluate(Code.of(script, {"x": 1, "y": 2.0}, 1), path, Mode.RECORDED).result.value == 3
    script.write_text("x * y\n")
    assert "the script's text has changed" in change(y=2.0)


def test_a_live_run_checks_the_recording(r, path):
    r("runif(1)")
    with pytest.raises(RecordingError, match=r"(?s)R has changed.*needs seed="):
        evaluate(Code.of("runif(1)", {}), path, Mode.AUTO)


def test_the_recording_names_the_packages_and_stands_in_for_one_that_is_missing(r, path):
    r("dim(splines::bs(1:9, 4))")
    assert list(recordings.load(path, "")["versions"]) == ["R", "splines"]

    for source in ("library(absentee); answer()", "require(absentee); answer()"):
        code = Code.of(source, {})
        stored = {"versions": {"R": "4.5.0", "absentee": "1.0"}, "error": None, "warnings": [], "value": 42}
        recordings.save(path, code.identity | stored)
        evaluation = evaluate(code, path, Mode.AUTO)
        assert (evaluation.result.value, evaluation.live, evaluation.lacking) == (42, False, ("absentee",))
        with pytest.raises(RUnavailable, match="R lacks the package absentee"):
            evaluate(code, path, Mode.LIVE)
        with pytest.raises(RUnavailable, match="R lacks the package absentee"):
            evaluate(code, path, Mode.RECORD, recordings.load(path, ""))
    path.unlink()
    with pytest.raises(RUnavailable, match="absentee, and there is no recording"):
        evaluate(Code.of("absentee::answer()", {}), path, Mode.AUTO)


@pytest.mark.parametrize(
    ("value", "message"),
    [(len, "type builtin_function"), (2**53 + 1, "exactly"), (2**70, "exactly"), ("a\0", "NUL")],
)
def test_an_input_that_r_cannot_hold_is_named(value, message):
    with pytest.raises((TypeError, ValueError), match=f"input x: .*{message}"):
        Code.of("x", {"x": {"inner": value}})
    with pytest.raises(FileNotFoundError):
        Code.of(Path("no such script.R"), {})
