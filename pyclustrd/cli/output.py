"""Writing results: all of them or none, never over others unasked, and with text kept as text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"(?![-+]\d*[.,]?\d+(e[-+]?\d+)?\Z)[-=+@\t\r]")  # a signed number is none


@contextmanager
def folder(out: Path, overwrite: bool, names: Iterable[str]) -> Iterator[Path]:
    """Yield a draft folder whose files move to `out` if the block ends without an error.

    `names` are the files to come, so that a clash is refused before the work and not after it.
    """
    if out.exists() and not out.is_dir():
        raise ValueError(f"{out} is a file, but --out takes a folder")
    _refuse_clashes(out, overwrite, names)
    # The nearest folder that exists is on the same disk as `out`, where a move cannot stop halfway.
    nearest = next(parent for parent in (out, *out.absolute().parents) if parent.exists())
    with TemporaryDirectory(prefix=".pyclustrd-", dir=nearest) as name:
        yield Path(name)
        drafts = sorted(Path(name).iterdir())
        _refuse_clashes(out, overwrite, [draft.name for draft in drafts])
        out.mkdir(parents=True, exist_ok=True)
        for draft in drafts:
            draft.replace(out / draft.name)


def _refuse_clashes(out: Path, overwrite: bool, names: Iterable[str]) -> None:
    for name in names:
        if not overwrite and (out / name).exists():
            raise ValueError(f"{out / name} exists: give --overwrite, or another folder")


def write_csv(frame: "pd.DataFrame", path: Path) -> None:
    """Write `frame` with its index. The byte-order mark tells Excel that the text is UTF-8."""
    table = frame.reset_index(allow_duplicates=True)
    for at, dtype in enumerate(table.dtypes):
        if dtype.kind not in "biuf":
            table.isetitem(at, table.iloc[:, at].map(_as_text).array)
    table.rename(columns=_as_text).to_csv(path, index=False, encoding="utf-8-sig", lineterminator="\n")


def _as_text(cell: Any) -> Any:
    """A leading apostrophe stops a spreadsheet from running a name as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
