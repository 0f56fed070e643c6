"""`pyclustrd parity` and `pyclustrd doctor`."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from pyclustrd import datasets
from pyclustrd.cli import main
from pyclustrd.core.resources import FIXTURES
from pyclustrd.parity.r.session import shared_session
from pyclustrd.parity.report.page import as_html
from pyclustrd.parity.saved import check_saved, read_saved

WORKSPACE = str(FIXTURES / "saved" / "workspace.rda")


@pytest.fixture
def run(capsys):
    def run(*arguments):
        timeout = shared_session().timeout
        code = main([str(argument) for argument in arguments])
        shared_session().timeout = timeout
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def run_without_r(tmp_path):
    def run(*arguments):
        command = [
            sys.executable,
            "-c",
            "from pyclustrd.cli import main; raise SystemExit(main())",
            *arguments,
        ]
        done = subprocess.run(
            command, env={**os.environ, "R_HOME": str(tmp_path)}, capture_output=True, text=True, timeout=300
        )
        return done.returncode, done.stdout, done.stderr

    return run


def test_without_r_the_thesis_cases_use_their_recordings_and_say_so(run_without_r):
    code, out, _ = run_without_r("parity")
    assert code == 0
    assert "R was not run. Compared with recordings" in out
    assert "economies-fkm-table-7b" in out


@pytest.mark.parametrize("arguments", [["--require-r"], ["economies", "-k", "3", "-d", "2"]])
def test_a_missing_r_is_told_from_a_failed_check(run_without_r, arguments):
    code, out, err = run_without_r("parity", *arguments)
    assert (code, out) == (3, "")
    assert "pyclustrd doctor" in err


def test_doctor_says_how_to_get_r(run_without_r):
    code, out, _ = run_without_r("doctor")
    assert code == 3
    assert ("where there is no R" if find_spec("rpy2") else "rpy2 is not installed") in out
    assert "install.R" in out


def test_doctor_names_the_versions(run, live_r):
    code, out, _ = run("doctor")
    assert code == 0
    assert ["clustrd", live_r.versions["clustrd"]] in [line.split() for line in out.splitlines()]


@pytest.mark.parametrize(
    ("options", "call"),
    [
        ("--method fkm --no-scale --rotation promax", "scale=False, rotation='promax', method='FKM'"),
        ("--alpha 0.7 --smart-start first", "alpha=0.7, smartStart=<77 values>"),
        ("--method mixedrkm --categorical first --no-center", "center=False, method='mixedRKM'"),
        ("--method ifcb --columns first,second,third --categorical first,second,third", "method='iFCB'"),
        ("--method tandem --no-scale", "tandem(data, nclus=3, ndim=2, nstart=1, scale=False"),
        ("--method cdpca --classes first --maxit 5", "class_=<77 values>, maxit=5"),
    ],
)
def test_a_users_table_runs_on_both_sides(run, live_r, tmp_path, options, call):
    table = datasets.economies().assign(first=[1 + row % 3 for row in range(77)])
    table.assign(second=table.rent.rank() // 20, third=table.crime.rank() // 20).to_csv(
        file := tmp_path / "own.csv"
    )
    code, out, _ = run(
        "parity", file, "-k", 3, "-d", 2, "--starts", 1, "--seed", 5, "--json", *options.split()
    )
    (case,) = json.loads(out)["cases"]
    assert (code, case["verdict"], case["live"]) == (0, "identical", True)
    assert call in case["call"]


def test_an_undecided_case_passes_only_where_that_is_allowed(run, live_r, tmp_path):
    datasets.economies().iloc[:30, :5].to_csv(file := tmp_path / "own.csv")
    arguments = ["parity", file, *"--method cdpca -k 2 -d 2 --starts 1 --seed 0".split()]  # noqa: SIM905
    code, out, _ = run(*arguments)
    assert (code, out.splitlines()[-1]) == (1, "0 of 1 passed: 1 undecided.")
    assert "--allow-undecided" in out
    assert run(*arguments, "--allow-undecided")[0] == 0


def test_a_failure_exits_with_1_and_explains_itself(run, tmp_path):
    code, out, _ = run("parity", "--saved", WORKSPACE, "--result", "weak", "--out", tmp_path)
    assert code == 1
    for words in ("different local optimum", "the port is better by", "rows moved: ", "turned by"):
        assert words in out
    report = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))
    assert (report["format"], report["passed"]) == (1, False)
    assert "partition" in [check["name"] for check in report["cases"][0]["checks"] if not check["passed"]]
    assert "<svg" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "clustrd::cluspca" in (tmp_path / "workspace.R").read_text(encoding="utf-8")

    code, _, err = run("parity", "--saved", WORKSPACE, "--result", "weak", "--out", tmp_path)
    assert code == 2
    assert "--overwrite" in err


def test_a_known_difference_opens_with_its_story_and_fails_only_a_strict_run(run, tmp_path):
    arguments = ["parity", "--saved", WORKSPACE, "--result", "others$faulty"]
    code, out, _ = run(*arguments, "--out", tmp_path)
    assert code == 0
    assert out.splitlines()[-1] == "1 of 1 passed: 1 known difference (asymmetric-eigenproblem)."
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    places = [page.index(words) for words in ("What R did", "What the port does", "Which numbers", "excused")]
    assert places == sorted(places)
    assert ">fail<" not in page
    code, out, _ = run(*arguments, "--strict", "--json")
    assert (code, json.loads(out)["passed"]) == (1, False)


def test_tolerances_decide_the_verdict(run):
    arguments = ["parity", "--saved", WORKSPACE, "--result", "weak", "--seed", 27]
    assert run(*arguments)[0] == 0
    checks = json.loads(run(*arguments, "--angle-tolerance", 0.25, "--json")[1])["cases"][0]["checks"]
    assert [check["tolerance"] for check in checks if check["name"] == "subspace"] == [0.25]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("economies -k 3", "-k 3 -d 2"),
        ("economies -k 99 -d 2", "more than the 77 rows"),
        ("economies -k 3 -d 2 --method cdpca --alpha 0", "--alpha is no argument of CDpca"),
        ("economies -k 3 -d 2 --smart-start nothing", "no column 'nothing'"),
        ("economies -k 3 -d 2 --no-r", "needs R or --saved"),
        ("-k 3", "need a FILE"),
        ("--no-r --require-r", "cannot be combined"),
        ("--saved missing.rds", "missing.rds"),
    ],
)
def test_a_mistake_exits_with_2(run, arguments, message):
    code, out, err = run("parity", *arguments.split())
    assert (code, out) == (2, "")
    assert message in err


def test_the_page_stands_alone_and_keeps_names_as_text():
    fields = read_saved(WORKSPACE, "weak")
    data = fields["odata"].rename(index=lambda name: f"<script>{name}")
    page = as_html([check_saved(fields, data=data, name="<b>mine")])
    assert "&lt;script&gt;" in page
    for markup in ("<script", "<b>mine", " src=", 'href="http'):
        assert markup not in page
