"""The script's values, each stored once under a name that `parity.stored` reads."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path
from typing import Any

from pyclustrd.parity.engine import recordings
from pyclustrd.parity.file_names import stems
from pyclustrd.parity.r.values import Fields, decode, digest, encode

MIGRATE_AGAIN = "To renew what the script got, run pyclustrd migrate again"


class Inputs:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names: dict[str, str] = {}  # by the digest of the value

    def store(self, value: Any, hint: str) -> str:
        """The value's name, which is made from `hint` if it has none yet."""
        stored = encode(value)
        if (key := digest(stored)) not in self._names:
            stem = identifier(hint) or "data"
            taken = Counter(name.partition("-")[0] for name in self._names.values())[stem]
            self._names[key] = f"{stem}-{taken + 1}" if taken else stem
            recordings.save(self._path(self._names[key]), {"data": stored})
        return self._names[key]

    def reference(self, value: Any) -> Fields:
        """What another file holds in place of a value that has been stored."""
        key = digest(encode(value))
        return {"input": self._names[key], "digest": key}

    def read(self, reference: Fields) -> Any:
        """Raises RecordingError, also if another value has been stored under that name since."""
        path = self._path(reference["input"])
        stored = recordings.load(path, MIGRATE_AGAIN)["data"]
        if digest(stored) != reference["digest"]:
            raise recordings.RecordingError(f"{path} no longer holds the script's value. {MIGRATE_AGAIN}")
        return decode(stored)

    def _path(self, name: str) -> Path:
        return self._folder / f"{stems(name)[0]}.json"


def identifier(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", name.lower())[:60].strip("_")
