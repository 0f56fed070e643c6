"""The pytest plugin. It loads in every project's test run, so the harness is imported only on use."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

import pytest

from pyclustrd.parity import shelves

if TYPE_CHECKING:
    from pyclustrd.parity.fixture import Parity
    from pyclustrd.parity.session import RSession

# Tests report what they did as user properties, which reach the main process under xdist too.
LIVE, RECORDED, BASELINE = "against live R", "against recordings, without R", "against baselines"
UNRECORDED, USED_R = "no recording", "used R"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("pyclustrd", "parity of pyclustrd with R")
    flags = {
        "--require-r": "fail if R is missing, or if no live comparison ran",
        "--no-r": "use the recordings even if R is installed",
        "--record-r": "run R, write the recordings and remove orphaned ones",
        "--update-baselines": "write the baselines of the port's own results and remove orphaned ones",
    }
    for flag, text in flags.items():
        group.addoption(flag, action="store_true", help=text)
    group.addoption("--r-timeout", type=float, metavar="SECONDS", help="time limit of a call to R (600)")
    parser.addini(
        shelves.FOLDER, f"root of the recordings (default: {shelves.FOLDER}/ beside each test file)"
    )


def pytest_configure(config: pytest.Config) -> None:
    options = config.option
    if options.no_r and (options.require_r or options.record_r):
        raise pytest.UsageError("--no-r cannot be combined with --require-r or --record-r")
    if options.r_timeout is not None and not 0 < options.r_timeout <= 1e6:
        raise pytest.UsageError("--r-timeout must be above 0 and at most 1,000,000 seconds")
    config.pluginmanager.register(Tally(config), "pyclustrd-tally")


@pytest.fixture
def parity(request: pytest.FixtureRequest) -> Parity:
    """Checks calls against R, live or recorded, and against baselines: `parity.check(cluspca, ...)`."""
    from pyclustrd.parity.fixture import Parity

    _session(request.config)
    return Parity(request)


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
    from pyclustrd.parity.session import TIMEOUT, shared_session

    session = shared_session()
    session.timeout = config.option.r_timeout or TIMEOUT
    return session


class Tally:
    """Counts the checks of a run, and fails it for orphaned recordings or for want of live R."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.items: list[pytest.Item] = []
        self.orphans: set[str] = set()
        self.counts: Counter[tuple[str, str]] = Counter()

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self.items.append(item)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        options = self.config.option
        partial = getattr(options, "lf", False) or any("::" in argument for argument in self.config.args)
        if partial or session.testsfailed or options.collectonly:
            return
        for path in shelves.orphans(self.items, self.config):
            if options.record_r or options.update_baselines:
                path.unlink(missing_ok=True)
            else:
                self.orphans.add(str(path))
        getattr(self.config, "workeroutput", {})["pyclustrd"] = sorted(self.orphans)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self.orphans.update(getattr(node, "workeroutput", {}).get("pyclustrd", ()))

    @pytest.hookimpl(trylast=True)  # so only after a test that passed
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        fixtures = getattr(item, "funcargs", {})
        if type(fixtures.get("live_r")).__module__ == "pyclustrd.parity.session":
            item.user_properties.append(("pyclustrd", (USED_R, "")))
        if type(fixtures.get("parity")).__module__ == "pyclustrd.parity.fixture":
            fixtures["parity"].finish()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call":
            events: list[Any] = [event for name, event in report.user_properties if name == "pyclustrd"]
            self.counts.update(tuple(event) for event in events)

    def faults(self) -> list[str]:
        faults = [
            f"{path} is orphaned: no test claims it. Delete it, or run pytest --record-r"
            for path in sorted(self.orphans)
        ]
        ran_live = any(source in (LIVE, USED_R) for source, _ in self.counts)
        if self.config.option.require_r and not (ran_live or self.config.option.collectonly):
            faults.append("--require-r was given, and no comparison with live R ran")
        return faults

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        clean = session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
        if clean and not hasattr(self.config, "workerinput") and self.faults():
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        lines = []
        for source in (LIVE, RECORDED, BASELINE):
            if verdicts := [
                f"{n} {verdict}" for (by, verdict), n in self.counts.most_common() if by == source
            ]:
                lines.append(f"{source}: {', '.join(verdicts)}")
        if unrecorded := self.counts[UNRECORDED, ""]:
            lines.append(f"{unrecorded} live check(s) have no recording, and need R until you run --record-r")
        faults = self.faults()
        if lines or faults:
            terminalreporter.section("parity")
        for line in lines:
            terminalreporter.line(line)
        for fault in faults:
            terminalreporter.line(f"FAILED: {fault}", red=True)
