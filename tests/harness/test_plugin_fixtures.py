"""Fixtures of a wider scope than a function, which use `parity.r` so that slow R code runs once."""

import re

import pytest

pytest_plugins = ["pytester"]

CONFTEST = """
import pytest
@pytest.fixture(scope="session")
def prepared(parity):
    yield parity.r("cat('ran\\\\n', file = 'log', append = TRUE); 40")
    assert parity.r("'tidied'") == "tidied"
@pytest.fixture(scope="module")
def own(parity, request):
    return parity.r("x + 1", x=request.module.START)
"""
FIRST = """
import pytest
START = 1
@pytest.fixture(scope="module", params=[2, 3])
def doubled(parity, prepared, request):
    return request.param, parity.r("2 * x", x=request.param)
def test_one(parity, prepared, own):
    assert (prepared, own, parity.r("5")) == (40, 2, 5)
def test_two(doubled):
    assert doubled[1] == 2 * doubled[0]
"""
SECOND = """
import pytest
START = 10
class TestSome:
    @pytest.fixture(scope="class")
    def seven(self, parity):
        return parity.r("7")
    def test_late(self, request, seven, own):
        assert (request.getfixturevalue("prepared"), seven, own) == (40, 7, 11)
"""


@pytest.fixture
def run(pytester):
    return lambda *options: pytester.runpytest_subprocess("-p", "no:hypothesispytest", *options, timeout=300)


def stored(pytester):
    root = pytester.path / "parity_recordings"
    return {path.relative_to(root).as_posix() for path in root.rglob("*.json")}


def test_a_wider_fixture_runs_once_and_keeps_its_own_recordings(live_r, pytester, run):
    pytester.makeconftest(CONFTEST)
    pytester.makepyfile(test_first=FIRST, test_second=SECOND)
    result = run("--record-r", "--require-r")
    result.assert_outcomes(passed=4)
    result.stdout.fnmatch_lines(["against live R: 8 value(s) of R code"])
    assert (pytester.path / "log").read_text() == "ran\n"
    files = stored(pytester)
    assert {re.sub(r"-[0-9a-f]{8}", "", name) for name in files} == {
        "conftest/fixture.prepared~r.json",
        "conftest/fixture.prepared~r~2.json",
        "test_first/fixture.doubled-2~r.json",
        "test_first/fixture.doubled-3~r.json",
        "test_first/fixture.own~r.json",
        "test_first/test_one~r.json",
        "test_second/fixture.own~r.json",
        "test_second/fixture.seven.TestSome~r.json",
    }

    # Another test is now the first to ask, and nothing that the others need is called unused.
    result = run("--no-r", "test_second.py")
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("*not used*")
    assert run("--require-r", "--parity-prune", "-n", "1").ret == 0
    assert stored(pytester) == files

    # The fixtures of a module that is skipped as a whole may still be needed elsewhere.
    skipped = "import pytest\npytest.importorskip('not_installed')\n"
    pytester.makepyfile(test_first=skipped + FIRST, test_second="def test_none(): pass")
    assert run("--no-r", "--parity-prune").ret == 0
    assert stored(pytester) == {name for name in files if not name.startswith("test_second")}
    pytester.makepyfile(test_first="def test_none(): pass")
    assert run("--no-r", "--parity-prune").ret == 0
    assert stored(pytester) == set()
