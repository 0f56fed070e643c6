"""Where recordings are kept, and which tests each recording belongs to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import pytest

from pyclustrd.parity import RECORDINGS, SCRIPT_CALLS
from pyclustrd.parity.file_names import stems
from pyclustrd.parity.plugin.callers import FIXTURE, caller_of


def folder_of(module: Path, config: pytest.Config) -> Path:
    """The folder of a test module's recordings: beside it, or under the configured root."""
    if (root := config.getini(RECORDINGS)) and module.is_relative_to(config.rootpath):
        return config.rootpath / root / module.relative_to(config.rootpath).with_suffix("")
    return module.parent / RECORDINGS / module.stem


def files_of(folder: Path, name: str, kind: str) -> list[Path]:
    """A test's files of one kind, in the order of their numbers."""
    pattern = re.compile(rf"(?:{'|'.join(map(re.escape, stems(name)))}){kind}(?:~(\d+))?\.json")
    found = filter(None, (pattern.fullmatch(path.name) for path in folder.glob("*.json")))
    return [folder / match[0] for match in sorted(found, key=lambda match: (int(match[1] or 1), match[0]))]


def owners(items: list[pytest.Item], config: pytest.Config, whole: list[Path]) -> dict[str, list[str]]:
    """The tests that may need each recording, for these tests' modules and for deleted ones.

    A conftest's fixtures serve many modules, so they count only within the `whole` directories, of which
    every test is among the items.
    """
    modules: dict[Path, list[pytest.Item]] = defaultdict(list)
    for item in items:
        modules[item.path].append(item)

    found: dict[str, list[str]] = {}
    for directory in {module.parent for module in modules}:
        home = folder_of(directory / "any.py", config).parent
        for folder in home.iterdir() if home.is_dir() else ():
            module = directory / f"{folder.name}.py"
            deleted = not module.exists() and any(map(module.match, config.getini("python_files")))
            if module in modules or deleted:
                found |= _owners_in(folder, modules.get(module, []))
    for directory in {parent for module in modules for parent in module.parents}:
        if any(map(directory.resolve().is_relative_to, whole)):
            below = [item for item in items if item.path.is_relative_to(directory)]
            found |= _owners_in(folder_of(directory / "conftest.py", config), below)
    return found


def _owners_in(folder: Path, items: list[pytest.Item]) -> Iterator[tuple[str, list[str]]]:
    if not folder.is_dir():
        return
    named, marked = defaultdict(list), set()
    for item in items:
        caller = caller_of(item)
        marked.add(caller.script_call)
        for stem in stems(caller.name):
            named[stem].append(item.nodeid)
    # No run of pytest can write a script's answer again, so it stays for as long as any mark names it.
    yield from ((str(path), []) for path in _recordings_in(folder / SCRIPT_CALLS) if path.stem not in marked)
    for path in _recordings_in(folder):
        if fixture := re.match(rf"{re.escape(FIXTURE)}(\w+)", path.stem):
            # A test can also ask for a fixture as it runs. If none names this one, any may do that.
            users = [item for item in items if fixture[1] in getattr(item, "fixturenames", ())]
            yield str(path), [item.nodeid for item in users or items]
        else:
            yield str(path), named[path.stem.partition("~")[0]]


def _recordings_in(folder: Path) -> Iterable[Path]:
    """Only files that begin as a recording does, since an unused one may be pruned."""
    for path in folder.glob("*.json"):
        with path.open("rb") as file:
            if re.match(rb'\{\s+"format": \d+,\s+"checksum"', file.read(60)):
                yield path
