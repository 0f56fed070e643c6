"""A migrated test is held to what the script got, then and in every later run."""

import io
import re
import shutil
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from pyclustrd import cluspcamix, datasets, global_bootclus
from pyclustrd.cli import main
from pyclustrd.parity import Case, Mode, Tolerances, Verdict
from pyclustrd.parity.migration.inputs import Inputs
from pyclustrd.parity.migration.script_call import ScriptCall

pytest_plugins = ["pytester"]

SCRIPT = """\
library(clustrd); keep <- function(name, value) cat(value, file = name)
aux <- na.omit(airquality)[1:4]; aux$Temp <- 100 - aux$Temp
set.seed(3); kmeans(aux, 3)
cars <- transform(mtcars[1:5], gears = letters[mtcars$gear])
keep("sizes", cluspcamix(cars, 3, 2, nstart = 1, seed = 1)$size)
cluspcamix(transform(cars, gears = factor(gears)), 3, 2, nstart = 1, seed = 1)
keep("rand", colMeans(global_bootclus(swiss, 3, 2, nboot = 2, nstart = 1, seed = 1)$rand))
cluspca(swiss, 1, 2, seed = 1)
try(cluspca(swiss, 3, 1, rotation = "varimax", nstart = 1, seed = 1))
gap <- data.frame(lapply(mtcars[8:11], factor)); gap[3, 2] <- NA; clusmca(gap, 3, 2, nstart = 1, seed = 1)
set.seed(4); kmeans(swiss, 3, iter.max = sample(20:30, 1))
cutree(hclust(dist(women)), k = 2, h = stop("never"))
cluspca(swiss, 5, 2, nstart = 1, smartStart = sample(1:5, 47, TRUE), seed = 1)
tryCatch(kmeans(quakes, 20, iter.max = 1), warning = function(warning) NULL)
scale.data.frame <- function(x, ...) apply(x, 2, function(v) (v - median(v)) / mad(v)); scale(women)
as.matrix.logged <- function(x, ...) log(unclass(x)); prcomp(structure(as.matrix(women), class = "logged"))
prcomp.odd <- function(x, ...) 42; prcomp(structure(as.matrix(women), class = "odd"))
as.matrix.shy <- function(x, ...) stop("no"); try(dist(structure(as.matrix(women), class = "shy")))
label <- "é"; prcomp(base::scale(as.matrix(women)))
prcomp(base::scale(as.matrix(women)))
"""
FAILING = ["test_14_scale", "test_15_prcomp", "test_16_prcomp", "test_17_dist"]


@pytest.fixture(scope="module")
def migrated(live_r, tmp_path_factory):
    home = tmp_path_factory.mktemp("migrated")
    (home / "analysis.R").write_text(SCRIPT, "utf-8")
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()) as terminal:
        patch.chdir(home)
        code = main(["migrate", "analysis.R", "--out", "ported"])
    stored = home / "ported" / "parity_recordings" / "test_analysis"

    def call(name):
        return ScriptCall.read(stored / "script_calls" / f"{name}.json", Inputs(stored / "inputs"))

    page, module = (
        (home / "ported" / name).read_text("utf-8") for name in ("report.html", "test_analysis.py")
    )
    said = terminal.getvalue()
    return SimpleNamespace(home=home, code=code, said=said, page=page, module=module, call=call)


def verdicts(said, line):
    return re.findall(rf"^line {line} +\w+ +(.*?)(?: \(|:)", said, re.MULTILINE)


def shown_everywhere(migrated):
    """The terminal, the open part of the report, and the comments of the tests."""
    comments = "\n".join(re.findall("^#.*", migrated.module, re.MULTILINE))
    page = re.sub(r"(?s)<details.*?</details>|<[^>]*>", " ", re.sub("</?code>", "`", migrated.page))
    return migrated.said, page, comments


def test_each_kind_of_call_is_counted_apart(migrated):
    assert migrated.code == 1
    assert re.findall(r"^\d+ of 19 \w+", migrated.said, re.MULTILINE) == [
        "14 of 19 passed",
        "1 of 19 refused",
        "4 of 19 failed",
    ]
    assert verdicts(migrated.said, 10) == ["refused"]
    assert "The script got an error here" in migrated.module


def test_a_column_of_text_that_r_left_out_is_left_out_in_plain_sight(migrated):
    assert migrated.module.count('data = data.drop(columns=["gears"])') == 1  # and not the factor
    assert all("R left out `gears`" in text for text in shown_everywhere(migrated))
    case = migrated.call("02_cluspcamix").case
    ours = cluspcamix(case.data, 3, 2, nstart=1, seed=1)
    assert ours.size.tolist() == np.loadtxt(migrated.home / "sizes").tolist()
    assert verdicts(migrated.said, 5) == verdicts(migrated.said, 6) == ["identical"]


def test_numbers_that_change_stand_side_by_side(migrated):
    ours = global_bootclus(migrated.call("04_global_bootclus").case.data, 3, 2, nboot=2, nstart=1, seed=1)
    pair = [
        f"{float(mean):.6g}" for mean in (np.loadtxt(migrated.home / "rand"), np.mean(ours.rand, axis=None))
    ]
    assert pair[0] != pair[1]
    objective = migrated.call("05_cluspca").case.run_port().criterion
    for text in shown_everywhere(migrated):
        assert re.search(r"mean rand, 3 clusters +{} +{}".format(*pair), text)
        assert re.search(f"criterion +1 +{objective:.6g}", text)


def test_a_lazy_argument_gives_the_scripts_answer_or_a_reason(migrated):
    assert verdicts(migrated.said, 11) + verdicts(migrated.said, 12) == ["identical"] * 4
    assert "R never evaluated `h`" in migrated.module
    for text in shown_everywhere(migrated):
        assert "R drew `smartStart` from the random stream" in text
        assert "it did not return" in text


def test_the_scripts_own_methods_are_what_python_is_judged_against(migrated):
    assert [verdicts(migrated.said, line) for line in range(15, 19)] == [["mismatch"]] * 4
    assert "from `scale.data.frame`" in migrated.module


def test_the_scaling_that_prcomp_inherits_from_its_data_is_no_difference(migrated):
    assert verdicts(migrated.said, 19) == verdicts(migrated.said, 20) == ["identical"] * 2
    assert all("`$scale` only repeats" in text for text in shown_everywhere(migrated))


def test_no_replay_excuses_an_answer_that_it_does_not_repeat(migrated):
    call = migrated.call("04_global_bootclus")
    assert call.verdict(None).verdict is Verdict.KNOWN
    assert replace(call, repeatable=False).verdict(call.case.run_r()).verdict is Verdict.MISMATCH


def test_a_live_r_that_has_changed_is_reported_and_never_recorded(migrated, monkeypatch, tmp_path):
    call, path = migrated.call("01_kmeans"), tmp_path / "untouched.json"
    other = replace(call.case, data=call.case.data**2).run_r()
    monkeypatch.setattr(Case, "run_r", lambda *_: other)
    outcome = call.check(path, Mode.RECORD, Tolerances(), False)
    assert (outcome.passed, "R has changed" in outcome.reason, path.exists()) == (False, True, False)


OWN_TABLES = """
@pytest.mark.script_call("01_kmeans")
@pytest.mark.parametrize("kind", ["rounded", "unreversed", "other_seed"])
def test_own(parity, kind):
    data = parity.stored("aux").reset_index(drop=True) * (1 + 4e-16)
    if kind == "unreversed":
        data["Temp"] = 100 - data["Temp"]
    parity.check(kmeans, data, 3, nstart=1, seed=4 if kind == "other_seed" else 3)
"""


def test_later_runs_keep_the_scripts_data_and_answers(migrated, pytester, monkeypatch):
    shutil.copytree(migrated.home / "ported", pytester.path, dirs_exist_ok=True)
    monkeypatch.setenv("COLUMNS", "300")
    module = pytester.path / "test_analysis.py"
    module.write_text(migrated.module + OWN_TABLES, "utf-8")

    def files():
        return {path.name: path.read_bytes() for path in pytester.path.glob("parity_recordings/**/*.json")}

    def run(*options):
        return pytester.runpytest_subprocess("-p", "no:hypothesispytest", "--strict-markers", *options)

    before = files()
    for options, source in ((["--record-r", "--parity-prune"], "live R"), (["--no-r"], "recordings")):
        result = run(*options)
        failed = re.findall(r"^FAILED \S+::(\S+)", result.stdout.str(), re.MULTILINE)
        assert failed == [*FAILING, "test_own[unreversed]", "test_own[other_seed]"]
        result.stdout.fnmatch_lines(
            [
                "*column 'Temp' of data differs in 111 of 111 rows, by up to 94: row * has 97, and * had 3",
                "*seed is 4, and the script's was 3",
                f"against {source}*1 refusal of a wrong answer (missing-category)*",
            ]
        )
        assert files() == before

    # A test keeps its answer under any name, and only the answers that no mark names are pruned.
    first = migrated.module.partition("# line 5")[0].replace("test_01_kmeans", "test_renamed")
    module.write_text(f'{first}@pytest.mark.script_call("02_cluspcamix")\ndef test_to_do(): pass\n', "utf-8")
    assert run("--no-r", "--parity-prune").ret == 0
    assert {name for name in files() if name[0].isdigit()} == {"01_kmeans.json", "02_cluspcamix.json"}

    # Nor can another table be stored in the place of the script's.
    next(pytester.path.glob("**/_aux-*.json")).unlink()
    module.write_text(first.replace('"aux"', '"aux", lambda: [[1, 2], [3, 5], [9, 4], [0, 0]]'), "utf-8")
    run("--record-r").stdout.fnmatch_lines(["*no longer holds the script's value*"])


def test_an_undecided_call_is_expected_to_fail_for_that_reason_alone(live_r, pytester, capsys):
    """With two clusters, rounding decides how CDpca groups the variables."""
    datasets.economies().iloc[:30, :5].to_csv("small.csv", index=False)
    script = (
        'x <- read.csv("small.csv"); set.seed(0); biplotbootGUI::CDpca(x, P = 2, Q = 2, maxit = 100, r = 1)'
    )
    pytester.makefile(".R", two=script)
    assert main(["migrate", "two.R", "--out", "."]) == 0
    assert "0 of 1 passed.\n1 of 1 undecided" in capsys.readouterr().out

    module = pytester.path / "test_two.py"
    source = module.read_text("utf-8")
    test = source[source.index("@pytest.mark.xfail") :]
    allowed = test.partition("\n")[2].replace("seed=0", "seed=0, allow_undecided=True")
    others = {"allowed": allowed, "wrong_table": test.replace('stored("x")', 'stored("x") + 1')}
    module.write_text(
        "\n".join([source, *(each.replace("1_cdpca(", f"{name}(") for name, each in others.items())])
    )
    result = pytester.runpytest_subprocess("-p", "no:hypothesispytest", "--no-r", "-o", "xfail_strict=true")
    result.assert_outcomes(xfailed=1, passed=1, failed=1)
    result.stdout.fnmatch_lines(["against recordings, without R: 2 undecided", "FAILED *test_wrong_table*"])


def test_stored_projects_still_pass(pytester):
    """Both were migrated from script.R: `earlier` by version 0.3.1, and `marked` with the marks."""
    shutil.copytree(Path(__file__).with_name("migrated"), pytester.path, dirs_exist_ok=True)
    for module in pytester.path.glob("test_*.txt"):
        module.rename(module.with_suffix(".py"))
    result = pytester.runpytest_subprocess("-p", "no:hypothesispytest", "--no-r")
    result.stdout.fnmatch_lines(["against recordings, without R: 8 identical"])
    assert result.ret == 0
