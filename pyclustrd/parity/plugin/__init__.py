"""The pytest plugin. It loads in every project's test run, so the harness is imported only on use."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pytest

from pyclustrd.parity import RECORDINGS, SCRIPT_CALL
from pyclustrd.parity.plugin.callers import Callers
from pyclustrd.parity.plugin.events import Undecided as Undecided
from pyclustrd.parity.plugin.summary import RunSummary

if TYPE_CHECKING:
    from pyclustrd.parity.plugin.fixture import Parity
    from pyclustrd.parity.r.session import RSession

_CALLERS = pytest.StashKey[Callers]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("pyclustrd", "parity of pyclustrd with R")
    flags = {
        "--require-r": "fail if R is missing, or if no live comparison ran",
        "--no-r": "use the recordings even if R is installed",
        "--record-r": "run R and write the recordings",
        "--parity-update": "write the baselines of the port's own results",
        "--parity-prune": "after a full run that passes, delete the stored files that it did not use",
        "--parity-strict": "fail exact ties and known differences: only R's own answer passes",
    }
    for flag, text in flags.items():
        group.addoption(flag, action="store_true", help=text)
    group.addoption("--r-timeout", type=float, metavar="SECONDS", help="time limit of a call to R (600)")
    parser.addini(RECORDINGS, f"root of the recordings (default: {RECORDINGS}/ beside each test file)")


def pytest_configure(config: pytest.Config) -> None:
    options = config.option
    if options.no_r and (options.require_r or options.record_r):
        raise pytest.UsageError("--no-r cannot be combined with --require-r or --record-r")
    if options.r_timeout is not None and not 0 < options.r_timeout <= 1e6:
        raise pytest.UsageError("--r-timeout must be above 0 and at most 1,000,000 seconds")
    config.addinivalue_line("markers", f"{SCRIPT_CALL}(name): check against what a migrated R script got")
    config.stash[_CALLERS] = Callers()
    config.pluginmanager.register(config.stash[_CALLERS], "pyclustrd-callers")
    config.pluginmanager.register(RunSummary(config), "pyclustrd-summary")


@pytest.fixture(scope="session")
def parity(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Parity:
    """Checks calls against R, live or recorded, and against baselines: `parity.check(cluspca, ...)`."""
    from pyclustrd.parity.plugin.fixture import Parity

    _session(request.config)
    return Parity(request.config, request.config.stash[_CALLERS], tmp_path_factory)


@pytest.fixture(scope="session")
def live_r(request: pytest.FixtureRequest) -> RSession:
    """The R session, for tests that no recording can stand in for."""
    session, options = _session(request.config), request.config.option
    if problem := "--no-r was given" if options.no_r else session.problem():
        if options.require_r or options.record_r:
            pytest.fail(f"R is required, but {problem}", pytrace=False)
        pytest.skip(f"needs live R: {problem}")
    return session


def _session(config: pytest.Config) -> RSession:
    from pyclustrd.parity.r.session import TIMEOUT, limit_time, shared_session

    limit_time(config.option.r_timeout or TIMEOUT)
    return shared_session()
