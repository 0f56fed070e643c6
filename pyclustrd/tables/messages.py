"""What the reader's notes and errors have in common."""

from collections.abc import Iterable

from pyclustrd.core.names import counted


class TableError(ValueError):
    """A file that is wrong or ambiguous. `options` are those of its layout that may settle the doubt."""

    def __init__(self, fault: str, *options: str, source: str = "") -> None:
        super().__init__(f"{source}: {fault}" if source else fault)
        self.fault, self.options = fault, options


def listing(entries: Iterable[object], most: int = 60) -> str:
    names = [str(entry) or "(unnamed)" for entry in entries]
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def skipped(rows: dict[int, str], why: str) -> list[str]:
    """The note on some rows of the file, by number, that are not data."""
    entries = [f"{number} ({text[:60]!r})" if text else number for number, text in rows.items()]
    which = "row" if len(rows) == 1 else f"{counted(len(rows), 'row')}:"
    return [f"Skipped {which} {listing(entries, 10)} {why}"] if rows else []
