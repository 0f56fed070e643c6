"""Where a test's recordings are kept, and which test each recording belongs to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pytest

from pyclustrd.parity import RECORDINGS
from pyclustrd.parity.file_names import stems


def folder_of(module: Path, config: pytest.Config) -> Path:
    """The folder of a test module's recordings: beside it, or under the configured root."""
    if (root := config.getini(RECORDINGS)) and module.is_relative_to(config.rootpath):
        return config.rootpath / root / module.relative_to(config.rootpath).with_suffix("")
    return module.parent / RECORDINGS / module.stem


def name_of(item: pytest.Item) -> str:
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return ".".join([*classes, item.name]).removesuffix("]").replace("[", "-", 1)


def files_of(folder: Path, name: str, kind: str) -> list[Path]:
    """A test's files of one kind, in the order of their numbers."""
    pattern = re.compile(rf"(?:{'|'.join(map(re.escape, stems(name)))}){kind}(?:~(\d+))?\.json")
    found = filter(None, (pattern.fullmatch(path.name) for path in folder.glob("*.json")))
    return [folder / match[0] for match in sorted(found, key=lambda match: (int(match[1] or 1), match[0]))]


def owners(items: Iterable[pytest.Item], config: pytest.Config) -> dict[str, list[str]]:
    """The tests that each recording is named after, for these tests' modules and for deleted ones."""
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
                tests = defaultdict(list)
                for test in modules.get(module, []):
                    for stem in stems(name_of(test)):
                        tests[stem].append(test.nodeid)
                found |= {str(path): tests[path.stem.partition("~")[0]] for path in _recordings_in(folder)}
    return found


def _recordings_in(folder: Path) -> Iterable[Path]:
    """Only files that begin as a recording does, since an unused one may be pruned."""
    for path in folder.glob("*.json"):
        with path.open("rb") as file:
            if re.match(rb'\{\s+"format": \d+,\s+"checksum"', file.read(60)):
                yield path
