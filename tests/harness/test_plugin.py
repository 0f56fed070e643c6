"""The plugin, as another project meets it. Each run is a process of its own, so each test makes few."""

import re
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

NO_R = "where there is no R" if find_spec("rpy2") else "rpy2 is not installed"
pytest_plugins = ["pytester"]

SAMPLE = Path(__file__).with_name("recording_format_1.json")
OLD = Path(__file__).parents[2] / "parity_tests" / "format_1"
MANUAL = Path(__file__).parents[2] / "docs" / "parity.md"
HEAD = """
import os
from dataclasses import replace
import numpy as np
import pytest
from pyclustrd import CDpca, cluspca, datasets
data = datasets.simulated(as_printed=True)
"""
CHECK = """
def drifted(*arguments, seed, **options):
    return replace(cluspca(*arguments, seed=3, **options), seed=seed)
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
def recordings(pytester):
    """The recordings of a project that has one check."""
    pytester.makepyfile(test_mine=HEAD + CHECK)
    recordings = pytester.path / "parity_recordings" / "test_mine"
    recordings.mkdir(parents=True)
    shutil.copy(SAMPLE, recordings / "test_fit.json")
    return recordings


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
    result = run("--record-r", "--parity-update", "--require-r", "-n", "1")
    result.stdout.fnmatch_lines(
        ["against baselines: 1 identical", "against live R: 3 identical, 1 undecided"]
    )
    assert result.ret == 0

    result = run(hide_r=True)
    result.stdout.fnmatch_lines(
        ["against baselines: 1 identical", "against recordings, without R: 3 identical, 1 undecided"]
    )
    assert result.ret == 0

    changed = source.replace(
        "data = datasets.economies()", "data = datasets.economies(); data.iloc[3, 4] += 0.01"
    )
    pytester.makepyfile(test_segments=changed)
    result = run(hide_r=True)
    result.assert_outcomes(failed=4, passed=1)
    result.stdout.fnmatch_lines(["*test_fkm.json is stale: the values of the data have changed*--record-r*"])


def test_the_readmes_example_passes(live_r, pytester, run):
    readme = (MANUAL.parents[1] / "README.md").read_text("utf-8")
    pytester.makepyfile(test_mine=re.findall(r"```python\n(# test_mine\.py\n.*?)```", readme, re.DOTALL)[0])
    run("--record-r").assert_outcomes(passed=1)


def test_each_failure_without_r_says_what_is_wrong(pytester, run, recordings):
    shutil.copy(SAMPLE, recordings / "test_drift.json")
    faults = """
def test_drift(parity, monkeypatch):
    monkeypatch.setattr("pyclustrd.cluspca", drifted)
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
    result.assert_outcomes(passed=1, failed=4, skipped=1)
    result.stdout.fnmatch_lines(
        [
            "*different local optimum: cluspca(data, nclus=3, ndim=2, nstart=1, seed=1)",
            "* is better by *%",
            "*partition: * rows moved: *",
            "*subspace: *axis * turned by * degrees*",
            "*To reproduce R's side: Rscript *reproduce.R",
            f"*{NO_R}*, and there is no recording at *test_new.json*--record-r*",
            "*pass seed= to cluspca*",
            "*test_no_baseline~baseline.json is missing*--parity-update",
        ]
    )
    script = re.search(r"Rscript (.*reproduce\.R)", result.stdout.str())[1]
    assert "clustrd::cluspca" in Path(script).read_text()


def test_require_r_fails_when_r_is_missing(run, recordings):
    result = run("--require-r", hide_r=True)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines([f"*{NO_R}*pyclustrd doctor*"])
    assert run("--require-r", "--no-r").ret == pytest.ExitCode.USAGE_ERROR


def stored(pytester):
    root = pytester.path / "parity_recordings"
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*.json")}


@pytest.mark.parametrize("options", [(), ("-n", "1")], ids=["plain", "xdist"])
def test_unused_files_fail_nothing_and_only_a_full_passing_run_prunes_them(
    pytester, run, recordings, options
):
    others = """
@pytest.mark.skip
def test_skipped(parity): pass
def test_late(request):
    request.getfixturevalue("parity").check(cluspca, data, 3, 2, nstart=1, seed=1)
def test_cut_short(parity, subtests):
    with subtests.test():
        pytest.skip()
def test_breaks():
    assert "BREAK" not in os.environ
"""
    pytester.makepyfile(test_mine=HEAD + CHECK + others)
    for name in ("test_fit~2", "test_gone", "test_skipped", "test_late", "test_cut_short"):
        shutil.copy(SAMPLE, recordings / f"{name}.json")
    shutil.copytree(
        recordings, recordings.with_name("test_removed"), ignore=shutil.ignore_patterns("*t_[cgls]*", "*~*")
    )
    (recordings / "notes.json").write_text("{}")
    before, unused = (
        stored(pytester),
        ["test_mine/test_fit~2.json", "test_mine/test_gone.json", "test_removed/test_fit.json"],
    )

    result = run("--no-r", "--parity-update", *options)
    assert result.ret == 0
    assert re.findall(r"parity_recordings/(.*) was not used", result.stdout.str()) == unused
    if not options:
        for partial in (["-k", "breaks"], ["--setup-plan"], ["test_mine.py::test_breaks"]):
            assert run("--no-r", "--parity-prune", *partial).ret == 0
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("BREAK", "1")
            run("--no-r", "--parity-prune").stdout.fnmatch_lines(["nothing was deleted*"])
    assert stored(pytester) == before

    result = run("--no-r", "--parity-prune", *options)
    assert re.findall(r"deleted .*parity_recordings/(.*)", result.stdout.str()) == unused
    assert set(stored(pytester)) == set(before) - set(unused)


def test_a_run_without_a_live_check_fails_if_r_is_required(pytester, run):
    pytester.makepyfile(test_mine="def test_other(): assert 1 + 1 == 2")
    result = run("--require-r", "-n", "1")
    result.stdout.fnmatch_lines(["FAILED: --require-r was given, and no comparison with live R ran"])
    assert result.ret == pytest.ExitCode.TESTS_FAILED


def test_no_environment_branch_subtest_or_letter_case_overwrites_anothers_file(pytester, run):
    tests = """
ELSEWHERE = "ELSEWHERE" in os.environ
def check(parity, seed):
    parity.baseline(cluspca, data, 3, 2, nstart=1, seed=seed)
@pytest.mark.parametrize("name", ["a", "A", "b"] if ELSEWHERE else ["a", "A"])
def test_names(parity, name):
    check(parity, ord(name))
def test_branch(parity):
    check(parity, 1 if ELSEWHERE else 2)
def test_parts(parity, subtests):
    for seed in (1, 2):
        with subtests.test(seed=seed):
            if seed == 1 and not ELSEWHERE:
                pytest.skip()
            check(parity, seed)
"""
    pytester.makepyfile(test_mine=HEAD + tests)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ELSEWHERE", "1")
        run("--parity-update").stdout.fnmatch_lines(["against baselines: 6 identical"])
        first = stored(pytester)
        patch.delenv("ELSEWHERE")
        run("--parity-update").stdout.fnmatch_lines(["against baselines: 4 identical"])
        assert first.items() < stored(pytester).items()
        assert len({name.lower() for name in stored(pytester)}) == 7
        patch.setenv("ELSEWHERE", "1")
        assert run().ret == 0


def test_a_project_may_have_its_own_update_baselines(pytester, run):
    pytester.makeconftest(
        "def pytest_addoption(parser): parser.addoption('--update-baselines', action='store_true')"
    )
    pytester.makepyfile("def test_own(request): assert request.config.option.update_baselines")
    run("--update-baselines").assert_outcomes(passed=1)


def test_the_last_line_names_the_differences_and_a_strict_run_fails_them(pytester, run, recordings):
    shutil.copy(OLD / "known-rotation-of-one-axis.json", recordings / "test_known.json")
    known = """
def test_known(parity):
    parity.check(cluspca, datasets.economies(), 3, 1, rotation="varimax", nstart=1, seed=1)
"""
    pytester.makepyfile(test_mine=HEAD + CHECK + known)
    result = run("--no-r")
    result.assert_outcomes(passed=2)
    assert "recording again (--record-r) would check more" in result.outlines[-4]
    assert result.outlines[-3].endswith("1 identical, 1 known difference (rotation-of-one-axis)")
    result = run("--no-r", "--parity-strict")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*What R did: R fails when it rotates*", "*because the run is strict*"])


def test_an_r_that_takes_too_long_fails_one_test_only(live_r, pytester, run, recordings):
    slow = "def test_slow(parity):\n    parity.check(CDpca, data, P=3, Q=2, r=100_000, seed=1)\n"
    pytester.makepyfile(test_mine=HEAD + slow + "def test_next(): assert 1 + 1 == 2\n")
    shutil.rmtree(recordings)
    result = run("--r-timeout", "1")
    result.assert_outcomes(failed=1, passed=1)
    result.stdout.fnmatch_lines(["R gave no answer within 1 s and was stopped"])


def test_a_baseline_notices_a_change_in_the_port(pytester, run):
    pytester.makepyfile(
        test_mine=HEAD
        + """
def test_fit(parity, monkeypatch):
    noise = parity.stored("noise", lambda: np.random.default_rng().normal(size=(30, 4)))
    parity.baseline(CDpca, noise, P=3, Q=2, r=1, seed=1)
    if os.path.exists("drift"):
        monkeypatch.setattr("pyclustrd.cluspca", lambda *a, seed, **k: cluspca(*a, seed=3, **k))
    parity.baseline(cluspca, data, 3, 2, nstart=1, seed=1)
"""
    )
    assert run("--parity-update", hide_r=True).ret == 0
    (pytester.path / "drift").touch()
    result = run(hide_r=True)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(
        [
            "*the new fit is * than the baseline: its objective is *, against *",
            "*If the change is intended*",
            "against baselines: 1 identical, 1 different local optimum",
        ]
    )


def test_the_manuals_port_of_other_code_passes_and_its_mistakes_are_named(live_r, pytester, run):
    page = MANUAL.with_name("any-r-code.md").read_text("utf-8")
    [source] = re.findall(r"```python\n(# test_cars\.py\n.*?)```", page, re.DOTALL)
    pytester.makepyfile(test_cars=source)
    assert run("--record-r", "--require-r").ret == 0
    result = run(hide_r=True)
    result.assert_outcomes(passed=5)
    result.stdout.fnmatch_lines(["against recordings, without R: 10 value(s) of R code"])

    mistakes = re.findall(
        r"^\| `(.*)` \| `(.*)` \| (.*) \|$", page.partition("## `parity.r")[0], re.MULTILINE
    )
    for right, wrong, _ in mistakes:
        source = source.replace(right, wrong)
    pytester.makepyfile(test_cars=source)
    result = run("--no-r")
    result.assert_outcomes(failed=5)
    result.stdout.fnmatch_lines([f"E*Likely cause: {cause}*" for *_, cause in mistakes])


def test_code_keeps_its_recording_and_other_calls_files(live_r, pytester, run):
    source = 'def test_code(parity):\n    assert [parity.r("x + 1", x=x) for x in {}] == {}'
    pytester.makepyfile(test_mine=source.format([1, 2], [2, 3]))
    assert run("--record-r").ret == 0
    before = {path: path.read_bytes() for path in pytester.path.glob("parity_recordings/*/*")}
    pytester.makepyfile(test_mine=source.format([2, 7], [3, 8]))
    run("--no-r").stdout.fnmatch_lines(["*test_code~r.json is stale: the input x has changed*"])
    run("--record-r").stdout.fnmatch_lines(["*test_code~r.json was not used in this run"])
    assert {path: path.read_bytes() for path in before} == before
    assert len(list(pytester.path.glob("parity_recordings/*/*"))) == 3


def test_an_r_without_the_originals_checks_what_it_can(live_r, pytester, run, recordings, monkeypatch):
    bare = pytester.path / "bare.R"
    bare.write_text("assign('.lib.loc', tempdir(), environment(.libPaths))\n")
    monkeypatch.setenv("R_PROFILE_USER", str(bare))
    source = "from pyclustrd import prcomp\ndef test_pca(parity):\n    parity.check(prcomp, data)"
    pytester.makepyfile(test_base=f"{HEAD}{source}\n    assert parity.r('1') == 1")
    result = run()
    result.assert_outcomes(passed=2)
    result.stdout.fnmatch_lines(
        [
            "R lacks clustrd, so recordings stood in*",
            "against recordings*1 identical",
            "against live R: 1 identical*",
        ]
    )
