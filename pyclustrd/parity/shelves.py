"""Where a test's recordings are kept, and which recordings no test claims."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pytest

FOLDER = "parity_recordings"
_LONGEST = 100


def shelf_of(module: Path, config: pytest.Config) -> Path:
    """The folder of a test module's recordings: beside it, or under the configured root."""
    if (root := config.getini(FOLDER)) and module.is_relative_to(config.rootpath):
        return config.rootpath / root / module.relative_to(config.rootpath).with_suffix("")
    return module.parent / FOLDER / module.stem


def stem_of(item: pytest.Item) -> str:
    """A file name for a test, the same on every platform."""
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return file_stem(".".join([*classes, item.name]).removesuffix("]").replace("[", "-", 1))


def file_stem(name: str) -> str:
    plain = re.sub(r"[^A-Za-z0-9_.=+-]", "_", name)
    if plain == name and len(name) <= _LONGEST:
        return name
    return f"{plain[:_LONGEST]}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def recordings_in(shelf: Path, pattern: str = "*") -> list[Path]:
    """Only files that begin as a recording does, since recording again removes the unclaimed ones."""
    found = []
    for path in sorted(shelf.glob(f"{pattern}.json")):
        with path.open("rb") as file:
            if re.match(rb'\{\s+"format": \d+,\s+"checksum"', file.read(60)):
                found.append(path)
    return found


def orphans(items: Iterable[pytest.Item], config: pytest.Config) -> list[Path]:
    """Recordings whose test or test module is gone. `items` must be all the tests of their modules."""
    modules: dict[Path, list[pytest.Item]] = defaultdict(list)
    for item in items:
        modules[item.path].append(item)

    found = []
    for folder in {module.parent for module in modules}:
        home = shelf_of(folder / "any.py", config).parent
        for shelf in home.iterdir() if home.is_dir() else ():
            module = folder / f"{shelf.name}.py"
            deleted = not module.exists() and any(map(module.match, config.getini("python_files")))
            if module in modules or deleted:
                tests = modules.get(module, [])
                claimed = {stem_of(test) for test in tests if "parity" in getattr(test, "fixturenames", ())}
                found += [path for path in recordings_in(shelf) if path.stem.partition("~")[0] not in claimed]
    return sorted(found)
