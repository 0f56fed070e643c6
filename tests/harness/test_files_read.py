"""A recording of R code knows the files that the code read, and those of earlier releases still serve."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyclustrd.parity import Mode, assert_same
from pyclustrd.parity.engine import recordings
from pyclustrd.parity.engine.code import Code, evaluate
from pyclustrd.parity.engine.recordings import RecordingError

OLD = Path(__file__).with_name("code_recordings_format_2")
RECORDING = Path("code.json")
TABLE = "x,y\n1,2\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project" / "data").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    Path("data/a.csv").write_text(TABLE)


def recorded_files(source, **inputs):
    evaluate(Code.of(source, inputs), RECORDING, Mode.RECORD).result.unwrap()
    return list(recordings.load(RECORDING, "")["files"])


def test_each_of_rs_own_readers_is_seen(live_r):
    readers = {
        "read.csv": "read.csv(f)",
        "readLines": "readLines(f)",
        "scan": "scan(f, quiet = TRUE)",
        "source": "source(f)",
        "sys.source": "sys.source(f, new.env())",
        "dget": "dget(f)",
        "readBin": "readBin(f, 'raw', 1)",
        "connection": "readLines(link <- file(f)); close(link)",
        "compressed": "readLines(link <- gzfile(f)); close(link)",
        "copy": "file.copy(f, copy <- tempfile()); readLines(copy)",
        "fork": "parallel::mclapply(c(f, f), readLines, mc.cores = 1 + (.Platform$OS.type == 'unix'))",
        "elsewhere": "old <- setwd('data'); readLines(file.path('..', f)); setwd(old)",
        'odd "name" é': "readLines(f)",
    }
    for name in readers:
        Path(name.replace('"', "'")).write_text("1\n")
    assert recorded_files("x <- 1; saveRDS(x, 'rds'); save(x, file = 'rda')") == []
    readers |= {"rds": "readRDS(f)", "rda": "load(f)"}
    names = [name.replace('"', "'") for name in readers]
    source = "\n".join(f"f <- names[{at}]; {read}" for at, read in enumerate(readers.values(), 1))
    assert recorded_files(source, names=names) == sorted(names)


@pytest.mark.parametrize(
    ("package", "write", "read"),
    [
        (
            "readr",
            "write.csv(cars, f)",
            "readr::read_csv(f, show_col_types = FALSE, name_repair = 'minimal')",
        ),
        ("haven", "haven::write_sav(cars, f)", "haven::read_sav(f)"),
        ("foreign", "foreign::write.dta(cars, f)", "library(foreign); read.dta(f)"),
        ("data.table", "data.table::fwrite(cars, f)", "data.table::fread(f)"),
        ("readxl", "file.copy(readxl::readxl_example('datasets.xlsx'), f)", "readxl::read_excel(f)"),
    ],
    ids=lambda text: text if text.isalpha() else "",
)
def test_the_readers_of_packages_are_seen(live_r, package, write, read):
    if not evaluate(Code.of("system.file(package = p)", {"p": package}), RECORDING, Mode.LIVE).result.value:
        pytest.skip(f"R lacks {package}")
    assert recorded_files(f"{write}; 1", f="data/table") == []
    assert recorded_files(read, f="data/table") == ["data/table"]


def test_only_what_the_code_did_not_make_itself_counts(live_r):
    for name in ("out.csv", "log.txt", "both.csv", "unused.csv"):
        Path(name).write_text(TABLE)
    source = """
        write.csv(cars, "out.csv"); read.csv("out.csv")
        if (file.exists("log.txt")) cat("ran", file = "log.txt", append = TRUE)
        write.csv(read.csv("both.csv"), "both.csv")
        writeLines("1", made <- tempfile()); source(made) # read.csv("unused.csv")
        library(splines); data(Boston, package = "MASS"); OlsonNames(); Sys.time()
    """
    assert recorded_files(source) == ["both.csv"]


def test_a_changed_file_is_named_with_and_without_r(live_r):
    Path("helper.R").write_text("total <- function() sum(read.csv('data/a.csv'))\n")
    code = Code.of("source('helper.R'); total()", {})
    evaluate(code, RECORDING, Mode.RECORD)
    Path("data/a.csv").write_bytes(b"x,y\r\n1,2\r\n")
    assert evaluate(code, RECORDING, Mode.RECORDED).result.value == 3
    Path("data/a.csv").write_text("x,y\n2,1\n")
    for mode in (Mode.RECORDED, Mode.AUTO):
        with pytest.raises(
            RecordingError, match=r"stale: the file data/a.csv, which the code read, has changed"
        ):
            evaluate(code, RECORDING, mode)
    Path("data/a.csv").write_text(TABLE)
    Path("helper.R").unlink()
    with pytest.raises(
        RecordingError, match=r"stale: the file helper.R, which the code read, cannot be found"
    ):
        evaluate(code, RECORDING, Mode.RECORDED)


def test_a_recording_moves_with_its_project(live_r, tmp_path, monkeypatch):
    (tmp_path / "beside.csv").write_text(TABLE)
    source = "read.csv(normalizePath('data/a.csv')) + read.csv(file.path(dirname(getwd()), 'beside.csv'))"
    assert recorded_files(source) == ["../beside.csv", "data/a.csv"]
    assert tmp_path.name not in RECORDING.read_text()
    monkeypatch.chdir(shutil.copytree(tmp_path / "project", tmp_path / "moved"))
    assert evaluate(Code.of(source, {}), RECORDING, Mode.RECORDED).result.value.x[0] == 2


@pytest.fixture(params=["recorded", "live", "format 1"])
def old(request):
    """Answers from the files that release 0.3.1 wrote. Format 1 differs from theirs only in its number."""
    if request.param == "live":
        request.getfixturevalue("live_r")

    def old(name, **inputs):
        stored = json.loads((OLD / f"{name}.json").read_text())
        RECORDING.write_text(json.dumps(stored | {"format": 1} if request.param == "format 1" else stored))
        mode = Mode.LIVE if request.param == "live" else Mode.RECORDED
        return evaluate(Code.of(stored["code"], inputs), RECORDING, mode).result.unwrap()

    return old


def test_old_recordings_still_pass(old):
    series = old("series")
    assert_same(np.diff(series["one"]), old("series_as_input", x=series["one"], d=series["many"])["steps"])
    assert old("file") == 3
    assert old("times", x=pd.Timestamp("2020-01-01 23:30Z"))["hour"] == 23


def test_an_old_recording_that_no_longer_holds_says_why(old):
    with pytest.raises(RecordingError, match=r"input x has changed.*0\.3 or before.*offsets.*--record-r"):
        old("offset", x=pd.Timestamp("2020-01-01 23:30-05:00"))


def test_live_r_names_the_file_that_an_old_recording_does_not_know(live_r):
    Path("data/a.csv").write_text("x,y\n5,5\n")
    with pytest.raises(RecordingError, match=r"The code read data/a.csv.*0\.3 or before.*--record-r"):
        evaluate(Code.of("sum(read.csv('data/a.csv'))", {}), OLD / "file.json", Mode.LIVE)
