"""R's .rds and .rda files.

rdata parses the file. Its conversion to pandas is not used: that loses repeated names and the meaning of
classes, and fails on objects beside the table that have nothing to do with it.
"""

import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from traceback import walk_tb
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from rdata import conversion, parser
from rdata.parser import RObject, RObjectType

from pyclustrd.core.names import listing
from pyclustrd.tables.columns import Declared, spelt
from pyclustrd.tables.labelled import declared_missing
from pyclustrd.tables.sheet import Sheet, choose, unreadable

_NUMERIC = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL)
_UNREADABLE = "this is not a file of R data, or it cannot be read"
_LOGICAL_LABELS = {"0": "FALSE", "1": "TRUE"}
_OTHER_TIMES = {"yearmon", "yearqtr", "dates", "times", "ITime"}
_ZSTD = b"\x28\xb5\x2f\xfd"

_Column = tuple[str, "pd.Series[Any] | None", Declared]  # None for what no table can hold, such as a list


def read(path: Path, wanted: str | None, encoding: str) -> Sheet:
    root = _Value(_parse(path), encoding)
    objects = {path.stem: root} if path.suffix.lower() == ".rds" else root.entries()
    tables = [name for name, value in objects.items() if value.is_frame or value.is_matrix]
    table = objects[choose("object", tables, wanted)]
    with unreadable(_UNREADABLE):
        columns, row_names = list(_columns(table, "")), _row_names(table)
    if not row_names:
        raise ValueError("the table has no rows")
    kept = [(name, cells) for name, cells, _ in columns if cells is not None]
    lists = [name for name, cells, _ in columns if cells is None]
    cells = pd.concat([pd.Series(row_names), *(cells for _, cells in kept)], axis=1, ignore_index=True)
    notes = [f"Lists or complex numbers, so not variables: {listing(lists)}"] if lists else []
    declared = {name: declared for name, _, declared in columns}
    return Sheet(["", *(name for name, _ in kept)], cells.set_axis(cells.index + 1), notes, declared)


class _Value:
    """An R object, of which only the parts that are asked for are converted."""

    def __init__(self, parsed: RObject, encoding: str) -> None:
        self.parsed, self.encoding, self.type = parsed, encoding, parsed.info.type
        self.attributes = _Value(parsed.attributes, encoding).entries() if parsed.attributes else {}

    def entries(self) -> dict[str, "_Value"]:
        """The items of a pairlist, as a workspace and a set of attributes are."""
        entries, node = {}, self.parsed
        while node.info.type is RObjectType.LIST and node.tag:
            entries[_symbol(node.tag)] = _Value(node.value[0], self.encoding)
            node = node.value[1]
        return entries

    def items(self) -> list["_Value"]:
        return [_Value(item, self.encoding) for item in self.parsed.value]

    def vector(self) -> Any:
        """Floats with NaN for NA, or strings with None. Any other object has no elements."""
        if self.type in _NUMERIC:
            return np.ma.filled(self.parsed.value.astype(float), np.nan)
        cells = self.parsed.value if self.type is RObjectType.STR else []
        words = [conversion.convert_char(cell, default_encoding=self.encoding) for cell in cells]
        return np.array([w.decode(self.encoding) if isinstance(w, bytes) else w for w in words], dtype=object)

    def attribute(self, name: str) -> list[Any]:
        return self.attributes[name].vector().tolist() if name in self.attributes else []

    def dimnames(self, axis: int) -> list[str]:
        names = self.attributes.get("dimnames")
        return names.items()[axis].vector().tolist() if names else []

    @property
    def is_frame(self) -> bool:
        return self.type is RObjectType.VEC and "data.frame" in self.attribute("class")

    @property
    def is_matrix(self) -> bool:
        return self.type in _NUMERIC and len(self.attribute("dim")) == 2


def _symbol(tag: RObject) -> str:
    return (tag.referenced_object or tag).value.value.decode(errors="replace")


def _parse(path: Path) -> RObject:
    constructors, data = {**parser.DEFAULT_ALTREP_MAP, b"compact_intseq": _sequence}, path.read_bytes()
    if data.startswith(_ZSTD):
        with unreadable("this is compressed with zstd, which before Python 3.14 needs backports.zstd"):
            zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
            data = zstd.decompress(data)
    try:
        with unreadable(_UNREADABLE), warnings.catch_warnings(action="ignore"):
            return parser.parse_data(data, altrep_constructor_dict=constructors).object
    except ValueError as error:
        # rdata does not say where it failed, but its calls do: the outermost with a name and no value yet.
        calls = [frame.f_locals for frame, _ in walk_tb((error.__cause__ or error).__traceback__)]
        name = next((_symbol(call["tag"]) for call in calls if call.get("tag") and "car" not in call), None)
        is_raw = getattr(calls[-1].get("info"), "type", None) is RObjectType.RAW
        what = f"the object {name!r}" if name and path.suffix.lower() != ".rds" else None
        fault = f"{what or 'the table'} cannot be read{', for the raw bytes in it' if is_raw else ''}"
        advice = 'in R, save the table alone, as in saveRDS(Filter(Negate(is.raw), table), "table.rds")'
        raise (ValueError(f"{fault}: {advice}") if what or is_raw else error) from None


def _sequence(state: RObject) -> tuple[Any, Any]:
    """R's compact form of a:b, which rdata 1.1.0 cuts short if it counts down."""
    length, start, step = map(int, state.value)
    return replace(state.info, type=RObjectType.INT), start + step * np.arange(length)


def _row_names(table: _Value) -> list[str]:
    names: list[Any]
    if table.is_matrix:
        names, count = table.dimnames(0), table.attribute("dim")[0]
    else:
        names = table.attribute("row.names")
        is_compact = len(names) == 2 and isinstance(names[0], float) and np.isnan(names[0])  # c(NA, -rows)
        names, count = ([], abs(names[1])) if is_compact else (names, 0)
    return [f"{name:.0f}" if isinstance(name, float) else name for name in names or np.arange(1.0, count + 1)]


def _columns(value: _Value, name: str) -> Iterator[_Column]:
    """A data frame or a matrix within a data frame is spread out, under the names that R prints."""
    prefix = f"{name}." if name else ""
    if value.is_frame:
        for inner, item in zip(value.attribute("names"), value.items(), strict=True):
            yield from _columns(item, prefix + (inner or ""))
    elif value.is_matrix:
        rows, width = map(int, value.attribute("dim"))
        names = value.dimnames(1) or [f"{'' if name else 'V'}{at + 1}" for at in range(width)]
        for inner, cells in zip(names, value.vector().reshape(width, rows), strict=True):
            yield name if name and width == 1 else prefix + (inner or ""), pd.Series(cells), Declared()
    elif value.type in (*_NUMERIC, RObjectType.STR) and len(value.attribute("dim")) < 2:
        yield name, _cells(value), _declared(value)
    else:
        yield name, None, Declared()


def _cells(value: _Value) -> "pd.Series[Any]":
    """A vector's values, by what its class says that they mean. Factors and dates become categories."""
    classes, cells = set(value.attribute("class")), pd.Series(value.vector())
    if "factor" in classes:
        levels = ["<NA>" if level is None else level for level in value.attribute("levels")]
        return cells.map(dict(enumerate(levels, 1))).astype(pd.CategoricalDtype(list(dict.fromkeys(levels))))
    if "integer64" in classes:  # bit64 keeps its integers in the bits of doubles, and the lowest is NA
        whole = value.parsed.value.view(np.int64)
        return pd.Series(whole, dtype=object).mask(whole == np.iinfo(np.int64).min)  # long ids stay exact
    if classes & {"Date", "POSIXct"}:
        times = pd.to_datetime(cells, unit="D" if "Date" in classes else "s", errors="coerce")
        if "POSIXct" in classes:  # the clock time in its zone, or else UTC, which then shows as +00:00
            times = times.dt.tz_localize("UTC")
            with suppress(LookupError, ValueError, OSError):
                times = times.dt.tz_convert(ZoneInfo(value.attribute("tzone")[0])).dt.tz_localize(None)
        return times.astype(str).where(times.notna()).astype("category")
    if "yearmon" in classes:
        months = (12 * cells).round().dropna().astype(int)
        return months.map(lambda m: f"{m // 12}-{m % 12 + 1:02}").reindex(cells.index).astype("category")
    return cells.astype("category") if classes & _OTHER_TIMES else cells


def _declared(value: _Value) -> Declared:
    """haven keeps the labels and the missing codes of SPSS as attributes."""
    labels = _LOGICAL_LABELS if value.type is RObjectType.LGL else {}
    if named := value.attributes.get("labels"):
        labels = dict(zip(map(spelt, named.vector()), named.attribute("names"), strict=False))
    spans = [(code, code) for code in value.attribute("na_values")] + [tuple(value.attribute("na_range"))]
    values = [*pd.Series(value.vector()).dropna().unique(), *value.attribute("labels")] if any(spans) else []
    is_date = bool(set(value.attribute("class")) & {"Date", "POSIXct", *_OTHER_TIMES})
    missing = declared_missing(values, list(filter(None, spans)))
    return Declared("".join(map(str, value.attribute("label"))), labels, missing, is_date=is_date)
