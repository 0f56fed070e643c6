"""Writing results: all of them or none, never over others unasked, and with text kept as text."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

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
    # The nearest folder that exists is on the same disk as `out`, where a move cannot stop halfway.
    nearest = next(parent for parent in (out, *out.absolute().parents) if parent.exists())
    with TemporaryDirectory(prefix=".pyclustrd-", dir=nearest) as name:
        yield Path(name)
        drafts = sorted(Path(name).iterdir())
        written = [draft.name for draft in drafts]
        refuse_clashes(written)
        out.mkdir(parents=True, exist_ok=True)
        for draft in drafts:
            draft.replace(out / draft.name)
    for stale in map(out.joinpath, set(earlier or ()) - set(written)):
        if stale.is_file() and not is_input(stale):
            stale.unlink()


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
