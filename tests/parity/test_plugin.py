"""The plugin, as another project meets it. Each run is a process of its own, so each test makes few."""

import re
import shutil
from pathlib import Path

import pytest

pytest_plugins = ["pytester"]

SAMPLE = Path(__file__).with_name("recording_format_1.json")
MANUAL = Path(__file__).parents[2] / "docs" / "parity.md"
HEAD = """
import numpy as np
import pytest
from pyclustrd import CDpca, cluspca, datasets
data = datasets.simulated(as_printed=True)
"""
CHECK = """
def test_fit(parity):
    parity.check(cluspca, data, 3, 2, nstart=1, seed=1)
"""


@pytest.fixture
def run(pytester, monkeypatch):
    def run(*options, hide_r=False):
        with monkeypatch.context() as patch:
            patch.setenv("COLUMNS", "400")
            if hide_r:
                patch.setenv("R_HOME", str(pytester.path))
            return pytester.runpytest_subprocess("-p", "no:hypothesispytest", *options, timeout=600)

    return run


@pytest.fixture
def shelf(pytester):
    """The recordings of a project that has one check."""
    pytester.makepyfile(test_mine=HEAD + CHECK)
    shelf = pytester.path / "parity_recordings" / "test_mine"
    shelf.mkdir(parents=True)
    shutil.copy(SAMPLE, shelf / "test_fit.json")
    return shelf


def test_other_projects_import_nothing_heavy_and_see_nothing(pytester, run):
    pytester.makepyfile(
        """
        import sys
        def test_light():
            assert "pyclustrd.parity.plugin" in sys.modules
            assert not {"numpy", "pandas", "scipy", "numba", "rpy2"} & set(sys.modules)
        """
    )
    result = run()
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("*= parity =*")


def test_the_manuals_example_is_recorded_and_then_needs_no_r(live_r, pytester, run):
    [source] = re.findall(r"```python\n(# test_segments\.py\n.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    pytester.makepyfile(test_segments=source)
    result = run("--record-r", "--update-baselines", "--require-r", "-n", "1")
    result.stdout.fnmatch_lines(["against live R: 3 identical", "against baselines: 1 identical"])
    assert result.ret == 0

    result = run(hide_r=True)
    result.stdout.fnmatch_lines(
        ["against recordings, without R: 3 identical", "against baselines: 1 identical"]
    )
    assert result.ret == 0

    changed = source.replace(
        "data = datasets.economies()", "data = datasets.economies(); data.iloc[3, 4] += 0.01"
    )
    pytester.makepyfile(test_segments=changed)
    result = run(hide_r=True)
    result.assert_outcomes(failed=3, passed=1)
    result.stdout.fnmatch_lines(["*test_fkm.json is stale: the values of the data have changed*--record-r*"])


def test_each_failure_without_r_says_what_is_wrong(pytester, run, shelf):
    for name in ("test_drift.json", "test_twice.json", "test_twice~2.json"):
        shutil.copy(SAMPLE, shelf / name)
    faults = """
def test_drift(parity, monkeypatch):
    monkeypatch.setattr("pyclustrd.cluspca", lambda *a, seed, **k: cluspca(*a, seed=3, **k))
    parity.check(cluspca, data, 3, 2, nstart=1, seed=1)
def test_twice(parity):
    parity.check(cluspca, data, 3, 2, nstart=1, seed=1)
def test_new(parity):
    parity.check(CDpca, data, P=3, Q=2, seed=1)
def test_unseeded(parity):
    parity.check(cluspca, data, 3, 2)
def test_no_baseline(parity):
    parity.baseline(cluspca, data, 3, 2, seed=1)
def test_live_only(live_r):
    assert live_r.versions
"""
    pytester.makepyfile(test_mine=HEAD + CHECK + faults)
    result = run(hide_r=True)
    result.assert_outcomes(passed=1, failed=5, skipped=1)
    result.stdout.fnmatch_lines(
        [
            "*different local optimum: cluspca(data, nclus=3, ndim=2, nstart=1, seed=1)",
            "* is better by *%",
            "*partition: * rows moved: *",
            "*subspace: *axis * turned by * degrees*",
            "*To reproduce R's side: Rscript *reproduce.R",
            "*test_twice~2.json is orphaned*",
            "*where there is no R, and there is no recording at *test_new.json*--record-r*",
            "*pass seed= to cluspca*",
            "*test_no_baseline~baseline.json is missing*--update-baselines",
        ]
    )
    script = re.search(r"Rscript (.*reproduce\.R)", result.stdout.str())[1]
    assert "clustrd::cluspca" in Path(script).read_text()


def test_require_r_fails_when_r_is_missing(run, shelf):
    result = run("--require-r", hide_r=True)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*where there is no R*pyclustrd doctor*"])
    assert run("--require-r", "--no-r").ret == pytest.ExitCode.USAGE_ERROR


@pytest.mark.parametrize("options", [(), ("-n", "1")], ids=["plain", "xdist"])
def test_a_run_of_passing_tests_fails_for_orphans_and_for_want_of_live_r(pytester, run, shelf, options):
    pytester.makepyfile(test_mine="def test_other(): assert 1 + 1 == 2")
    shutil.copytree(shelf, shelf.with_name("test_deleted_module"))
    result = run("--require-r", *options)
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines(
        [
            "FAILED: *test_deleted_module?test_fit.json is orphaned*--record-r",
            "FAILED: *test_mine?test_fit.json is orphaned*",
            "FAILED: --require-r was given, and no comparison with live R ran",
        ]
    )
    assert result.ret == pytest.ExitCode.TESTS_FAILED


def test_recording_removes_only_orphans(pytester, run, shelf):
    pytester.makepyfile(test_mine="def test_fit(parity): assert parity\ndef test_other(): assert 1 + 1 == 2")
    shutil.copy(SAMPLE, shelf / "test_gone.json")
    (shelf / "notes.json").write_text("{}")
    assert run("--record-r", "test_mine.py::test_other").ret == 0
    assert len(list(shelf.iterdir())) == 3
    assert run("--record-r", "-k", "other").ret == 0
    assert {path.name for path in shelf.iterdir()} == {"test_fit.json", "notes.json"}


def test_an_r_that_takes_too_long_fails_one_test_only(live_r, pytester, run, shelf):
    slow = "def test_slow(parity):\n    parity.check(CDpca, data, P=3, Q=2, r=100_000, seed=1)\n"
    pytester.makepyfile(test_mine=HEAD + slow + "def test_next(): assert 1 + 1 == 2\n")
    shutil.rmtree(shelf)
    result = run("--r-timeout", "1")
    result.assert_outcomes(failed=1, passed=1)
    result.stdout.fnmatch_lines(["R gave no answer within 1 s and was stopped"])


def test_a_baseline_notices_a_change_in_the_port(pytester, run):
    pytester.makepyfile(
        test_mine=HEAD
        + """
import os
def test_fit(parity, monkeypatch):
    noise = parity.stored("noise", lambda: np.random.default_rng().normal(size=(30, 4)))
    parity.baseline(CDpca, noise, P=3, Q=2, r=1, seed=1)
    if os.path.exists("drift"):
        monkeypatch.setattr("pyclustrd.cluspca", lambda *a, seed, **k: cluspca(*a, seed=3, **k))
    parity.baseline(cluspca, data, 3, 2, nstart=1, seed=1)
"""
    )
    assert run("--update-baselines", hide_r=True).ret == 0
    (pytester.path / "drift").touch()
    result = run(hide_r=True)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(
        ["*If the change is intended*", "against baselines: 1 identical, 1 different local optimum"]
    )
