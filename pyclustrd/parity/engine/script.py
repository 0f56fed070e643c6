"""A standalone R script that reproduces R's side of a case."""

from __future__ import annotations

import math
import textwrap
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.resources import R_SCRIPTS
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.r.values import decode, encode


def r_script(case: Case) -> str:
    """The script holds the data, and needs only R with the originals. It leaves R's answer in `result`."""
    seed = case.seed.state if case.continues_stream else case.seed
    arguments = decode(encode(case.r_arguments))  # the very values that the bridge hands to R
    wrapper = case.definition.wrapper.read_text(encoding="utf-8")
    parts = [
        f"# R's side of a parity check of {case.function_name}. Run it with Rscript.",
        (R_SCRIPTS / "originals.R").read_text(encoding="utf-8"),
        f"wrapper <- local({{\n{textwrap.indent(wrapper, '  ')}}})",
        "# Fractions are in hexadecimal, which R reads without rounding.",
        f"arguments <- {_literal(arguments)}",
        f"result <- call_seeded(wrapper, arguments, seed = {_literal(seed)})",
        "print(result)",
    ]
    return "\n\n".join(part.strip() for part in parts) + "\n"


def _literal(value: Any) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, dict):
        names = _vector(list(value))
        return f"setNames({_list(value.values())}, {names})" if value else "list()"
    if isinstance(value, pd.DataFrame):
        named = value.index.is_unique and not isinstance(value.index, pd.RangeIndex)
        rows = _vector(value.index) if named else f"c(NA, -{len(value)}L)"
        columns = _list(column for _, column in value.items())
        names = _vector([str(name) for name in value.columns])
        return f'structure({columns},\n  names = {names},\n  row.names = {rows},\n  class = "data.frame")'
    if isinstance(value, list) and not all(np.isscalar(item) for item in value):
        return _list(value)
    array = np.asarray(value)
    cells = _vector(array.ravel(order="F"))
    return f"array({cells}, {_vector(array.shape)})" if array.ndim > 1 else cells


def _list(items: Any) -> str:
    return "list(\n  " + ",\n  ".join(_literal(item) for item in items) + "\n)"


def _vector(cells: Any) -> str:
    words = [_scalar(cell) for cell in np.asarray(cells).tolist()]
    lines = [", ".join(words[start : start + 5]) for start in range(0, len(words), 5)]
    return words[0] if len(words) == 1 else "c(" + ",\n    ".join(lines) + ")"


def _scalar(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, str):  # users' text must stay text
        plain = (c if " " <= c <= "~" and c not in '"\\' else f"\\U{{{ord(c):x}}}" for c in cell)
        return f'"{"".join(plain)}"'
    if cell is None or math.isnan(cell):
        return "NA"
    if math.isinf(cell):
        return "Inf" if cell > 0 else "-Inf"
    return str(int(cell)) if cell == int(cell) and abs(cell) < 1e15 else float(cell).hex()
