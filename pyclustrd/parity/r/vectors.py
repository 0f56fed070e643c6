"""A value as R holds it. This form crosses the pipe, and needs neither rpy2 nor pandas."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np

NA_INTEGER = -(2**31)  # also that of a logical vector
NA_REAL = np.array(0x7FF00000000007A2, dtype="<u8").view("<f8")[()]
DTYPES = {"logical": "<i4", "integer": "<i4", "double": "<f8", "complex": "<c16", "raw": "u1"}
DEEPEST = 100
TOO_DEEP = f"the value is nested more than {DEEPEST} levels deep"


@dataclass(frozen=True, eq=False)
class Vector:
    """`type` is R's `typeof`. `cells` is an array of R's own bits for the types in DTYPES, and otherwise a
    list: of text or None for "character", of vectors for "list", and empty for what has no cells to carry.
    """

    type: str
    cells: Any = ()
    attributes: dict[str, Vector] = field(default_factory=dict)

    def attribute(self, name: str) -> list[Any]:
        """The cells of an attribute, or none."""
        return list(self.attributes[name].cells) if name in self.attributes else []

    def having(self, attributes: dict[str, Vector]) -> Vector:
        return Vector(self.type, self.cells, {**self.attributes, **attributes})

    def digest(self) -> str:
        """The same on every platform for values that R cannot tell apart, and for no others."""
        if self.type in DTYPES:
            missing, parts = self.missing, self.cells.view("<f8") if self.type == "complex" else self.cells
            if parts.dtype.kind == "f":
                parts = np.where(np.isnan(parts), np.nan, parts)  # processors differ in the bits of NaN
            cells = parts.tobytes() + np.packbits(missing).tobytes()
        else:
            cells = json.dumps(
                [cell.digest() if self.type == "list" else cell for cell in self.cells]
            ).encode()
        attributes = {name: attribute.digest() for name, attribute in sorted(self.attributes.items())}
        return hashlib.sha256(json.dumps([self.type, attributes]).encode() + cells).hexdigest()

    @property
    def missing(self) -> Any:
        """Which cells of an atomic vector are NA. R tells that from NaN by the number in its lower half."""
        if self.type in ("double", "complex"):
            real = np.ascontiguousarray(self.cells.real)
            return np.isnan(real) & (real.view("<u4")[::2] == 1954)
        if self.type == "character":
            return np.array([cell is None for cell in self.cells], dtype=bool)
        return self.cells.astype(np.int64) == NA_INTEGER


NULL = Vector("NULL")


def atomic(type: str, cells: Any, missing: Any = False) -> Vector:
    array = np.array(cells, dtype=DTYPES[type], ndmin=1)
    if np.any(missing):
        array[missing] = NA_INTEGER if array.dtype.kind == "i" else NA_REAL
    return Vector(type, array)


def text(*cells: str | None) -> Vector:
    return Vector("character", list(cells))
