"""The files that R code read, as a recording names them and knows them again."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path


def checksums(files: Iterable[Mapping[str, str]]) -> dict[str, str]:
    """From the list that r_scripts/reads.R gives. A file that the code went on to delete is left out."""
    found = {
        _portable_name(file["given"], Path(file["path"])): _checksum(Path(file["path"])) for file in files
    }
    return {name: checksum for name, checksum in sorted(found.items()) if checksum}


def changed_files(recorded: Mapping[str, str]) -> Iterator[str]:
    for name, then in recorded.items():
        if (now := _checksum(_place(name))) != then:
            yield f"the file {name}, which the code read, " + (
                "has changed" if now else f"cannot be found or read (from {Path.cwd()})"
            )


def _portable_name(given: str, path: Path) -> str:
    """From the working folder, unless the code asked for a place that does not move with the project."""
    path, here, home = Path(os.path.normpath(path)), Path.cwd(), Path.home()
    shared = next((folder for folder in (here, *here.parents) if path.is_relative_to(folder)), None)
    if shared is not None:
        is_project = shared == here or (len(shared.parts) > 2 and not home.is_relative_to(shared))
        if is_project or not _place(given).is_absolute():
            return Path(os.path.relpath(path)).as_posix()
    return (Path("~", path.relative_to(home)) if path.is_relative_to(home) else path).as_posix()


def _place(name: str) -> Path:
    return Path(name).expanduser() if name.startswith("~/") else Path(name)


def _checksum(path: Path) -> str | None:
    """The ends of lines do not count, since git changes them from one platform to another."""
    if not (os.access(path, os.R_OK) and path.is_file()):
        return None
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while lines := file.read(2**20) + file.readline():
            digest.update(lines.replace(b"\r\n", b"\n"))
    return digest.hexdigest()
