"""Writing results: all of them or none, never over others unasked, and with text kept as text."""

import os
import re
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

RECORD, MODEL = "record.json", "model.json"
_DRAFT = re.compile(r"\.pyclustrd-draft-[0-9a-f]{16}")
_FORMULA = re.compile(r"(?![-+]\d*[.,]?\d+(e[-+]?\d+)?\Z)[-=+@\t\r]")  # a signed number is none


@contextmanager
def folder(
    out: Path,
    overwrite: bool,
    names: Iterable[str],
    earlier: Collection[str] | None = None,
    keep: Path | None = None,
) -> Iterator[Path]:
    """Yield a draft folder whose files move to `out` if the block ends without an error.

    `names` are the files to come, so that a clash is refused before the work and not after it. `earlier`
    are the files of the run that is in `out`: `overwrite` then removes those, and spares all others. `keep`
    is the input, which is always spared.
    """
    if out.exists() and not out.is_dir():
        raise ValueError(f"{out} is a file, but --out takes a folder")

    def is_input(path: Path) -> bool:
        return keep is not None and keep.exists() and path.exists() and path.samefile(keep)

    def refuse_clashes(names: Iterable[str]) -> None:
        for path in filter(Path.exists, map(out.joinpath, names)):
            if is_input(path):
                raise ValueError(f"the results would replace {keep}, which is the input: give another folder")
            if not overwrite:
                raise ValueError(f"{path} exists: give --overwrite, or another folder")
            if path.is_dir() or (earlier is not None and path.name not in earlier):
                raise ValueError(f"{path} is no file of the run in {out}: move it, or give another folder")

    refuse_clashes(names)
    with _drafts(out) as (new, old):
        yield new
        written = [path.name for path in new.iterdir()]
        refuse_clashes(written)
        replaced = [path for name in {*written, *(earlier or ())} if (path := out / name).is_file()]
        # The old run goes before the new one comes, and a record is there only while all its files are.
        leaving = sorted(
            (path for path in replaced if not is_input(path)), key=lambda path: path.name != RECORD
        )
        coming = sorted(written, key=RECORD.__eq__)
        _move_all(
            [(path, old / path.name) for path in leaving] + [(new / name, out / name) for name in coming]
        )


@contextmanager
def _drafts(out: Path) -> Iterator[tuple[Path, Path]]:
    """Two hidden folders within `out`, for new files and old. Those of a run that was killed are cleared.

    They are plain folders, since on Windows a file that leaves a `TemporaryDirectory` stays private.
    """
    made = [path for path in (out, *out.parents) if not path.exists()]
    draft = out / f".pyclustrd-draft-{os.urandom(8).hex()}"
    try:
        out.mkdir(parents=True, exist_ok=True)
        for other in out.iterdir():
            if _DRAFT.fullmatch(other.name) and not other.is_symlink() and _is_abandoned(other):
                shutil.rmtree(other, ignore_errors=True)
        draft.mkdir()
        with (draft / "lock").open("w") as file:
            _lock(file)
            (new := draft / "new").mkdir()
            (old := draft / "old").mkdir()
            yield new, old
        made = []
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        with suppress(OSError):
            for path in made:
                path.rmdir()


def _is_abandoned(draft: Path) -> bool:
    with suppress(OSError), (draft / "lock").open("a") as file:
        return _lock(file)
    return False


def _lock(file: IO[str]) -> bool:
    """False if another run holds the lock. The system frees it when that run ends, in whatever way."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # some network disks have no locks
        return not isinstance(error, BlockingIOError | PermissionError)
    return True


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """After an error or Ctrl-C, the files are moved back."""
    try:
        for source, target in moves:
            source.replace(target)
    except BaseException:
        for source, target in reversed(moves):
            if target.exists() and not source.exists():
                target.replace(source)
        raise


def write_csv(frame: "pd.DataFrame", path: Path) -> None:
    """Write `frame` with its index. The byte-order mark tells Excel that the text is UTF-8."""
    table = frame.copy().reset_index(allow_duplicates=True)  # without the copy, pandas warns of many columns
    for at, dtype in enumerate(table.dtypes):
        if dtype.kind not in "biuf":
            table.isetitem(at, table.iloc[:, at].map(_as_text).array)
    table.rename(columns=_as_text).to_csv(path, index=False, encoding="utf-8-sig", lineterminator="\n")


def _as_text(cell: Any) -> Any:
    """A leading apostrophe stops a spreadsheet from running a name as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
