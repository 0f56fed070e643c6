"""Which test or fixture is using `parity` at this moment, since that says where its recordings are."""

from __future__ import annotations

import inspect
from collections.abc import Generator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

from pyclustrd.parity import SCRIPT_CALL

FIXTURE = "fixture."  # begins the name of a fixture's recordings


@dataclass(eq=False)
class Caller:
    """A test with its function-scoped fixtures, or one run of a fixture of wider scope."""

    module: Path
    name: str
    script_call: str | None = None  # the call of a script that `migrate` has tied the test to
    claimed: set[Path] = field(default_factory=set)  # the files that its checks have taken


def caller_of(item: pytest.Item) -> Caller:
    name = ".".join([*_classes(item), item.name]).removesuffix("]").replace("[", "-", 1)
    mark = item.get_closest_marker(SCRIPT_CALL)
    return Caller(item.path, name, str(mark.args[0]) if mark and mark.args else None)


class Callers:
    """A plugin that follows the run. `parity` lasts for the session, so that any fixture can ask for it."""

    item: pytest.Item  # the test that is running, or is being set up or torn down

    def __init__(self) -> None:
        self._fixtures: list[tuple[Any, Any]] = []  # the wider ones that are running, the innermost last
        self._callers: dict[Any, Caller] = {}

    @property
    def current(self) -> Caller:
        fixturedef, request = self._fixtures[-1] if self._fixtures else (None, self.item)
        if request not in self._callers:
            self._callers[request] = _of_fixture(fixturedef, request) if fixturedef else caller_of(self.item)
        return self._callers[request]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None]:
        self.item = item
        self._callers.pop(item, None)  # a test that is run again begins anew
        return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, Any]:
        if request.scope == "function":
            return (yield)
        # Finalizers run last to first, so this pair encloses the fixture's own teardown.
        request.addfinalizer(self._fixtures.pop)
        self._fixtures.append((fixturedef, request))
        try:
            return (yield)
        finally:
            running = self._fixtures.pop()
            request.addfinalizer(lambda: self._fixtures.append(running))


def _of_fixture(fixturedef: Any, request: Any) -> Caller:
    """The name is the same whichever test asks first, and differs for each run that can have other inputs."""
    name = ".".join([FIXTURE + fixturedef.argname, *_classes(request.node)])
    if hasattr(request, "param"):
        name += f"-{request.param if isinstance(request.param, str | int | float) else request.param_index}"
    if request.scope in ("class", "module"):
        return Caller(request.node.path, name)
    home, root = Path(inspect.getfile(inspect.unwrap(fixturedef.func))), request.config.rootpath
    is_installed = "site-packages" in home.parts or not home.is_relative_to(root)
    return Caller(root / "conftest.py" if is_installed else home, name)


def _classes(node: Any) -> list[str]:
    return [each.name for each in node.listchain() if isinstance(each, pytest.Class)]
