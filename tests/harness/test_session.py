"""The bridge, and an R that is missing, hangs or crashes."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyclustrd import RRandom, datasets
from pyclustrd.parity import Case, r_script
from pyclustrd.parity.r import session
from pyclustrd.parity.r.locate import RUnavailable, r_environment
from pyclustrd.parity.r.session import RCrashed, RError, RSession, RTimeout, RWarning

HOSTILE = '"); stop("ran") # \\ `é大\n😀'


@pytest.fixture
def call(live_r, tmp_path):
    def call(source, timeout=None, seed=None, **arguments):
        script = tmp_path / "wrapper.R"
        script.write_text(source, encoding="utf-8")
        return live_r.call(script, arguments, seed, timeout)

    return call


def test_numbers_cross_without_loss(call):
    values = np.array([[0.1, 1 / 3, 5e-324], [np.pi, -1.7976931348623157e308, np.inf]])
    result = call(
        "function(x) list(same = x, corner = x[2, 1], none = NULL, gap = c(1L, NA))", x=values
    ).unwrap()
    np.testing.assert_array_equal(result["same"], values)
    np.testing.assert_array_equal(result["gap"], [1, np.nan])
    assert (result["corner"], result["none"]) == (np.pi, None)


def test_empty_values_cross(call):
    source = (
        "function(x) list(x = x, named = matrix(0, 0, 2, dimnames = list(NULL, 1:2)), text = character())"
    )
    result = call(source, x=np.empty((0, 3))).unwrap()
    assert [value.shape for value in result.values()] == [(0, 3), (0, 2), (0,)]


def test_text_and_names_stay_text(call):
    table = pd.DataFrame({HOSTILE: [1.5, 2.5], "NA": ["NA", HOSTILE]}, index=[HOSTILE, "b"])
    result = call(
        "function(x, word) list(x = x, word = word, f = factor(c('b', 'a')))", x=table, word=HOSTILE
    )
    pd.testing.assert_frame_equal(result.unwrap()["x"], table)
    assert result.value["word"] == HOSTILE
    assert list(result.value["f"]) == ["b", "a"]


def test_errors_and_warnings_become_pythons_and_the_console_is_silent(call, capfd):
    result = call("function() { print(1:1e5); message('chatter'); warning('careful'); stop('no good') }")
    with pytest.warns(RWarning, match="careful"), pytest.raises(RError, match="no good"):
        result.unwrap()
    assert capfd.readouterr() == ("", "")


def test_standard_input_is_empty_and_not_the_pipe_that_a_thread_waits_on(call):
    assert call("function() length(readLines(file('stdin')))", timeout=20).unwrap() == 0


def test_a_wrapper_cannot_leave_another_generator_behind(call):
    call("function() RNGkind('Wichmann-Hill')")
    assert call("function() runif(1)", seed=1).value == RRandom(1).runif(1)[0]


def test_a_hang_is_stopped_and_a_crash_survived(call):
    with pytest.raises(RTimeout, match=r"within 0\.5 s"):
        call("function() repeat {}", timeout=0.5)
    with pytest.raises(RCrashed, match="status -11"):
        call("function() { tools::pskill(Sys.getpid(), 11); Sys.sleep(10) }")
    with pytest.raises(RCrashed, match="status 3"):
        call("function() quit('no', 3)")
    assert call("function(x) x + 1", x=1).value == 2


def test_a_missing_r_is_named(monkeypatch, tmp_path):
    pytest.importorskip("rpy2", reason="its absence is named first")
    monkeypatch.setenv("R_HOME", str(tmp_path))
    assert "where there is no R" in RSession().problem()
    monkeypatch.delenv("R_HOME")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.prefix", str(tmp_path))
    with pytest.raises(RUnavailable, match=r"R was not found.*pyclustrd doctor"):
        RSession().call(tmp_path / "any.R", {})


def test_an_empty_r_home_counts_as_unset(live_r, monkeypatch):
    monkeypatch.delenv("R_HOME", raising=False)
    found = r_environment()["R_HOME"]
    monkeypatch.setenv("R_HOME", "")
    assert r_environment()["R_HOME"] == found


def test_rpy2_finds_an_r_that_is_neither_beside_python_nor_on_path(live_r, monkeypatch, tmp_path):
    """As it does on Windows, from the registry."""
    (tmp_path / "rpy2").mkdir()
    (tmp_path / "rpy2" / "__init__.py").touch()
    (tmp_path / "rpy2" / "situation.py").write_text("def get_r_home(): return 'registered'")
    monkeypatch.delenv("R_HOME", raising=False)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.prefix", str(tmp_path))
    assert r_environment()["R_HOME"] == "registered"


@pytest.mark.parametrize(("version", "too_old"), [("4.2.2", True), ("9.1.0", False)], ids=["older", "newer"])
def test_another_r_than_rpy2s_is_named(live_r, monkeypatch, tmp_path, version, too_old):
    """The real R, under a home whose base package claims another version."""
    real = Path(r_environment()["R_HOME"])
    for folder in ("", "library", "library/base"):
        (tmp_path / folder).mkdir(exist_ok=True)
        for path in (real / folder).iterdir():
            if path.name not in ("library", "base", "DESCRIPTION"):
                (tmp_path / folder / path.name).symlink_to(path)
    (tmp_path / "library" / "base" / "DESCRIPTION").write_text(f"Package: base\nVersion: {version}\n")
    monkeypatch.setenv("R_HOME", str(tmp_path))
    problem = RSession().problem()
    assert problem.startswith(
        f"R {version} (R_HOME is {tmp_path}) is another R than the {live_r.versions['R']}"
    )
    assert ("too old" in problem) == too_old


def test_a_missing_package_is_named(live_r, monkeypatch, tmp_path):
    profile = tmp_path / "profile.R"
    profile.write_text(f"assign('.lib.loc', '{tmp_path.as_posix()}', environment(.libPaths))\n")
    monkeypatch.setenv("R_PROFILE_USER", str(profile))
    bare = RSession()
    problem = bare.problem()
    assert bare.problem(()) is None
    bare.close()
    assert "R lacks the package clustrd" in problem
    assert "install.R" in problem


def test_an_r_that_hangs_as_it_starts_is_stopped(live_r, monkeypatch, tmp_path):
    (tmp_path / "profile.R").write_text("repeat Sys.sleep(1)\n")
    monkeypatch.setenv("R_PROFILE_USER", str(tmp_path / "profile.R"))
    monkeypatch.setattr(session, "START_TIMEOUT", 2)
    assert RSession().problem() == "R did not start: R gave no answer within 2 s and was stopped"


def test_other_versions_are_named():
    assert session.unproved({"R": "9", **session.PROVED_VERSIONS}) == []
    assert session.unproved({"clustrd": "1.3.7"}) == ["R has clustrd 1.3.7, and the port follows 1.4.0"]


@pytest.mark.parametrize(
    ("function", "arguments", "seed", "field"),
    [
        ("cluspca", {"nclus": 3, "ndim": 2, "alpha": 0.3, "scale": False, "nstart": 1}, -5, "attcoord"),
        ("CDpca", {"class_": np.arange(77) % 3, "P": 3, "Q": 2, "r": 1}, RRandom(5), "Y"),
    ],
)
def test_the_standalone_script_reproduces_rs_side(call, tmp_path, function, arguments, seed, field):
    data = datasets.economies().rename(columns={"rent": HOSTILE}, index={"USA": HOSTILE}) / 7
    case = Case(HOSTILE, function, data, arguments, seed)
    save = f'writeBin(c(result${field}), "out.bin")\n'
    (tmp_path / "case.R").write_text(r_script(case) + save, encoding="ascii")
    rscript = call("function() file.path(R.home('bin'), 'Rscript')").value
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run([rscript, "case.R"], cwd=tmp_path, env=r_environment(), timeout=120, check=True, **quiet)
    expected = np.asarray(case.run_r().value[field]).ravel(order="F")
    np.testing.assert_array_equal(np.fromfile(tmp_path / "out.bin"), expected)
