"""A standalone R script that reproduces R's side of a case."""

from __future__ import annotations

import math
import textwrap
from typing import Any

from pyclustrd.core.resources import R_SCRIPTS
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.r.conversion import to_r
from pyclustrd.parity.r.vectors import Vector


def r_script(case: Case) -> str:
    """The script holds the data, and needs only R with the originals. It leaves R's answer in `result`."""
    seed = case.seed.state if case.continues_stream else case.seed
    wrapper = case.definition.wrapper.read_text(encoding="utf-8")
    parts = [
        f"# R's side of a parity check of {case.function_name}. Run it with Rscript.",
        (R_SCRIPTS / "originals.R").read_text(encoding="utf-8"),
        f"wrapper <- local({{\n{textwrap.indent(wrapper, '  ')}}})",
        "# Fractions are in hexadecimal, which R reads without rounding.",
        f"arguments <- {_literal(to_r(case.wrapper_arguments))}",
        f"result <- call_seeded(wrapper, arguments, seed = {_literal(to_r(seed))})",
        "print(result)",
    ]
    return "\n\n".join(part.strip() for part in parts) + "\n"


def _literal(vector: Vector) -> str:
    """Source for the very value that the bridge hands to R."""
    if vector.type == "NULL":
        return "NULL"
    if vector.type == "list":
        cells = "list(\n  " + ",\n  ".join(map(_literal, vector.cells)) + "\n)"
    else:
        words = ["NA" if gap else _word(cell) for cell, gap in zip(vector.cells, vector.missing, strict=True)]
        lines = [", ".join(words[start : start + 5]) for start in range(0, len(words), 5)]
        cells = f"as.{vector.type}(c(" + ",\n    ".join(lines) + "))"
    attributes = "".join(f",\n  {name} = {_literal(value)}" for name, value in vector.attributes.items())
    return f"structure({cells}{attributes})" if attributes else cells


def _word(cell: Any) -> str:
    if isinstance(cell, str):  # users' text must stay text
        plain = (c if " " <= c <= "~" and c not in '"\\' else f"\\U{{{ord(c):x}}}" for c in cell)
        return f'"{"".join(plain)}"'
    if isinstance(cell, complex):
        return f"complex(real = {_word(cell.real)}, imaginary = {_word(cell.imag)})"
    if not math.isfinite(cell):
        return "NaN" if math.isnan(cell) else "Inf" if cell > 0 else "-Inf"
    return str(int(cell)) if cell == int(cell) and abs(cell) < 1e15 else float(cell).hex()
