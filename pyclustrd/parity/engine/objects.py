"""Results and functions that are handed to a function, as the plain fields that R and files can hold."""

from __future__ import annotations

import pkgutil
from dataclasses import MISSING, fields
from typing import Any

import numpy as np

import pyclustrd
from pyclustrd.core.summary import Summarised
from pyclustrd.parity.r.values import fields_of

# Each class by fields that tell it from all the later ones. r_scripts/wrappers/plain.R builds R's from them.
_CLASSES = {
    ("values", "Metric"): "dissimilarity.Dissimilarity",
    ("values", "Size"): "dist.Dist",
    ("merge", "ac"): "twins.AgnesResult",
    ("merge", "dc"): "twins.DianaResult",
    ("merge", "height"): "hclust.HclustResult",
    ("id_med", "clustering"): "pam.PamResult",
    ("widths", "avg_width"): "pam.Silinfo",
}


def as_fields(value: Any) -> Any:
    """A result as its fields, at any depth, and a ported function as its name. All else stays as it is."""
    if isinstance(value, Summarised):
        return {name: as_fields(field) for name, field in fields_of(value).items()}
    if not callable(value):
        return value
    if getattr(pyclustrd, name := getattr(value, "__name__", ""), None) is value:
        return {"function": name}
    raise TypeError(
        f"R cannot run {value!r:.60}: pass a ported function, such as kmeans, or write R's side yourself "
        "and compare with assert_same"
    )


def from_fields(value: Any) -> Any:
    """The reverse. It takes R's names for the fields too."""
    if not isinstance(value, dict):
        return value
    if list(value) == ["function"] and value["function"] in dir(pyclustrd):
        return getattr(pyclustrd, value["function"])
    named = {name.replace(".", "_"): field for name, field in value.items()}
    path = next((path for marks, path in _CLASSES.items() if set(marks) <= set(named)), None)
    if path is None:
        return value
    kind, parts = pkgutil.resolve_name(f"pyclustrd.methods.{path}"), {}
    for field in fields(kind):
        part = from_fields(named.get(field.name, None if field.default is MISSING else field.default))
        parts[field.name] = np.atleast_1d(part) if field.type in ("Floats", "Ints") else part
    return kind(**parts)
