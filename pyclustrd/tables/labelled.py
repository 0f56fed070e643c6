"""SPSS and Stata files, with their labels, their missing codes and their dates."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.tables.columns import Declared, spelt
from pyclustrd.tables.sheet import Sheet, unreadable

# Display formats, with the milliseconds in their unit and the day from which they count.
_TIMES = {
    r"[AEJS]?DATE(TIME)?[\d.]*$|QYR|MOYR|WKYR|YMDHMS": (1000, "1582-10-14"),
    r"%-?t?d": (86_400_000, "1960-01-01"),
    r"%-?t[cC]": (1, "1960-01-01"),
}
_PERIODS = {"w": 52, "m": 12, "q": 4, "h": 2}  # Stata's, in a year
_OTHER_TIMES = r"[DM]?TIME|WKDAY|MONTH|%-?t"


def read(path: Path, kind: str, encoding: str | None) -> Sheet:
    try:
        import pyreadstat
    except ImportError:
        raise ValueError(f"{kind} files need pyreadstat: pip install 'pyclustrd[spss]'") from None
    read_file = pyreadstat.read_sav if kind == "SPSS" else pyreadstat.read_dta
    encoding = encoding and encoding.replace("latin-", "latin")  # as iconv spells it
    with unreadable(f"this is no {kind} file, or it is damaged, or it needs another --encoding", "encoding"):
        frame, about = read_file(path, encoding=encoding, user_missing=True, disable_datetime_conversion=True)
    if frame.empty:
        raise ValueError("the file holds no rows")
    columns, declared = [], {}
    for name, cells in frame.items():
        labels = about.variable_value_labels.get(name, {})
        spans = [(span["lo"], span["hi"]) for span in about.missing_ranges.get(name, [])]
        missing = declared_missing([*cells.dropna().unique(), *labels], spans) if spans else frozenset()
        missing |= set(about.missing_user_values.get(name, []))  # Stata's .a to .z
        dates = _dates(cells, missing, about.original_variable_types.get(name) or "")
        columns.append(cells.mask(cells == "") if dates is None else dates.astype("category"))
        question, measure = about.column_names_to_labels.get(name) or "", about.variable_measure.get(name)
        labels = {spelt(code): label for code, label in labels.items()}
        declared[name] = Declared(question, labels, missing, measure == "nominal", is_date=dates is not None)
    cells = pd.concat(columns, axis=1, ignore_index=True)
    return Sheet(list(frame), cells.set_axis(cells.index + 1), declared=declared)


def declared_missing(values: list[Any], spans: list[tuple[Any, Any]]) -> frozenset[str]:
    """Those of a column's values, and of the spans' own ends, that lie in these spans."""
    values = [*values, *(low for low, high in spans if low == high)]
    return frozenset(spelt(value) for value in values if any(low <= value <= high for low, high in spans))


def _dates(cells: "pd.Series[Any]", missing: frozenset[str], display: str) -> "pd.Series[Any] | None":
    """The cells as text, if their display format is one of a date or a time."""
    if not re.match("|".join([*_TIMES, _OTHER_TIMES]), display):
        return None
    values = pd.to_numeric(cells, errors="coerce").dropna()
    values = values[~values.map(spelt).isin(missing)]
    text = values.map(spelt)
    for pattern, (unit, first) in _TIMES.items():
        if re.match(pattern, display):
            since = np.rint(values.to_numpy(float) * unit).astype("timedelta64[ms]")
            text = pd.Series(np.datetime64(first) + since, values.index).astype(str)
    if period := re.match(r"%-?t([wmqh])", display):
        years, parts = divmod(values.astype(int), _PERIODS[period[1]])
        text = (1960 + years).astype(str) + period[1] + (parts + 1).astype(str)
    elif re.match("[DM]?TIME", display):
        text = values.map(lambda time: f"{time // 3600:02.0f}:{time // 60 % 60:02.0f}:{time % 60:02g}")
    return text.reindex(cells.index)
