"""What a run's checks did: the closing lines of the run, and the recordings that it left unused."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from typing import Any

import pytest

from pyclustrd.parity.plugin import locations
from pyclustrd.parity.plugin.events import (
    BASELINE,
    LACKING,
    LIVE,
    OLD_FORMAT,
    PROPERTY,
    RECORDED,
    UNRECORDED,
    USED_FILE,
    USED_R,
    note,
)

# The options of pytest with which a run leaves tests out.
_SELECTING = ("keyword", "markexpr", "deselect", "ignore", "ignore_glob", "lf", "stepwise")
_NOT_RUNNING = ("collectonly", "setuponly", "setupplan")


class RunSummary:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.items: list[pytest.Item] = []
        self.owners: dict[str, list[str]] = {}
        self.passed: set[str] = set()
        self.cut_short: set[str] = set()  # failed or skipped, if only in a subtest
        self.events: defaultdict[str, list[list[str]]] = defaultdict(list)
        self.remarks: list[str] = []
        self.lacks_live_r = False
        self.all_collected = True

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.all_collected &= report.passed

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self.items.append(item)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        whole_modules = not (
            self._given("lf") or session.testsfailed or any("::" in a for a in self.config.args)
        )
        whole = self._directories() if self.all_collected else []
        owners = locations.owners(self.items, self.config, whole)
        self.owners = {path: tests for path, tests in owners.items() if tests or whole_modules}
        getattr(self.config, "workeroutput", {})[PROPERTY] = self.owners

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self.owners |= getattr(node, "workeroutput", {}).get(PROPERTY, {})

    @pytest.hookimpl(trylast=True)  # so only after a test that passed
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        if type(getattr(item, "funcargs", {}).get("live_r")).__module__.startswith("pyclustrd."):
            note(item, USED_R)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.passed:
            self.cut_short.add(report.nodeid)
        elif report.when == "call":
            self.passed.add(report.nodeid)
        if report.when == "teardown":  # each subtest's report repeats the properties so far
            properties: list[tuple[str, Any]] = report.user_properties
            for event, *details in (value for name, value in properties if name == PROPERTY):
                self.events[event].append(details)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if hasattr(self.config, "workerinput") or self._given(*_NOT_RUNNING):
            return
        self.lacks_live_r = self._given("require_r") and not (self.events[LIVE] or self.events[USED_R])
        if self.lacks_live_r and session.exitstatus in (
            pytest.ExitCode.OK,
            pytest.ExitCode.NO_TESTS_COLLECTED,
        ):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

        used, finished = {path for (path,) in self.events[USED_FILE]}, self.passed - self.cut_short
        unused = sorted(
            path for path, tests in self.owners.items() if path not in used and finished >= set(tests)
        )
        if self._given("parity_prune") and self._directories() and session.exitstatus == pytest.ExitCode.OK:
            for path in unused:
                Path(path).unlink(missing_ok=True)
                self.remarks.append(f"deleted {path}")
            return
        self.remarks += [f"{path} was not used in this run" for path in unused]
        if self._given("parity_prune"):
            self.remarks.append("nothing was deleted: --parity-prune needs a full run in which no test fails")
        elif unused:
            self.remarks.append(
                "if no other environment needs them, pytest --parity-prune deletes unused files"
            )

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        lines = list(self.remarks)
        if count := len(self.events[UNRECORDED]):
            lines.append(f"{count} live check(s) have no recording, and need R until you run --record-r")
        if count := len(self.events[OLD_FORMAT]):
            lines.append(
                f"{count} check(s) passed on old recordings: recording again (--record-r) would check more"
            )
        if lacking := sorted({package for packages in self.events[LACKING] for package in packages}):
            lines.append(f"R lacks {', '.join(lacking)}, so recordings stood in. --require-r fails instead")
        for source in (BASELINE, RECORDED, LIVE):
            if self.events[source]:
                from pyclustrd.parity.engine.verdicts import tally

                lines.append(
                    f"{source}: {tally((verdict, names) for verdict, *names in self.events[source])}"
                )
        if lines or self.lacks_live_r:
            terminalreporter.section("parity")
        for line in lines:
            terminalreporter.line(line)
        if self.lacks_live_r:
            terminalreporter.line(
                "FAILED: --require-r was given, and no comparison with live R ran", red=True
            )

    def _directories(self) -> list[Path]:
        """What the run was given, if that is only directories and it leaves no test out."""
        given = [(self.config.invocation_params.dir / each).resolve() for each in self.config.args]
        return given if all(map(Path.is_dir, given)) and not self._given(*_SELECTING) else []

    def _given(self, *options: str) -> bool:
        return any(getattr(self.config.option, option, None) for option in options)
