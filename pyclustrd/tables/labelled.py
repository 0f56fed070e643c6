"""SPSS and Stata files. pyreadstat turns the missing codes that they declare into NaN."""

from pathlib import Path

import pandas as pd

from pyclustrd.tables.columns import Declared
from pyclustrd.tables.sheet import Sheet, unreadable


def read(path: Path, kind: str) -> Sheet:
    try:
        import pyreadstat
    except ImportError:
        raise ValueError(f"{kind} files need pyreadstat: pip install 'pyclustrd[spss]'") from None
    with unreadable(f"this is no {kind} file, or it is damaged"):
        frame, about = (pyreadstat.read_sav if kind == "SPSS" else pyreadstat.read_dta)(str(path))
    if frame.empty:
        raise ValueError("the file holds no rows")
    declared = {
        name: Declared(
            about.column_names_to_labels.get(name) or "",
            about.variable_value_labels.get(name, {}),
            is_nominal=about.variable_measure.get(name) == "nominal",
        )
        for name in frame
    }
    columns = [column if column.dtype.kind in "iuf" else column.map(_cell) for _, column in frame.items()]
    cells = pd.concat(columns, axis=1, ignore_index=True)
    return Sheet(list(frame), cells.set_axis(cells.index + 1), declared=declared)


def _cell(value: object) -> object:
    """Dates and times become text, so that they are labels. An empty string is how a text is missing."""
    if pd.isna(value):  # type: ignore[call-overload]
        return None
    return value if isinstance(value, int | float) else str(value) or None
