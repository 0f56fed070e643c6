"""The page of results. It is also their only store, so a section can be run again by itself."""

import re
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.same_call import Row
from pyclustrd.core.files import atomic
from pyclustrd.plots.palette import COLOURS

_INTRODUCTION = """# Benchmark results

Written by `make benchmark`. All the figures of a table come from one run, which is named above it.
Two tables may come from different runs. [Performance](performance.md) gives the method."""
_PART = re.compile(r"^## .*\n\nSection `(\w+)`, .*\n(?:\n\|.*)+", re.M)


def record(docs: Path, titles: dict[str, str], name: str, run: str, rows: list[Row]) -> None:
    """Replace one section's part of the page. `titles` names all the sections, in order."""
    page = docs / "benchmark-results.md"
    text = page.read_text(encoding="utf-8") if page.exists() else ""
    parts = {found[1]: found[0] for found in _PART.finditer(text)}
    parts[name] = f"## {titles[name]}\n\nSection `{name}`, {run}.\n\n{_table(rows)}"
    charted = {"fits", "analyses", "drclust"}
    has_chart = charted <= set(parts)
    blocks = [_INTRODUCTION]
    if has_chart:
        blocks.append("![Speed against R and drclust](images/benchmark.png)")
    for key, title in titles.items():
        blocks.append(parts.get(key, f"## {title}\n\nSection `{key}` has not been run."))
    with atomic(page) as draft:
        draft.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")
    if has_chart and name in charted:
        figure = _chart(_rows(parts["fits"]) + _rows(parts["analyses"]), _rows(parts["drclust"]))
        with atomic(docs / "images" / "benchmark.png") as draft:
            figure.savefig(draft, dpi=110)


def _table(rows: list[Row]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns), *(map(row.get, columns) for row in rows)]
    return "\n".join(
        "| " + " | ".join("" if cell is None else str(cell) for cell in line) + " |" for line in lines
    )


def _rows(part: str) -> list[Row]:
    columns, _, *lines = (line[2:-2].split(" | ") for line in part.splitlines() if line.startswith("|"))
    return [dict(zip(columns, line, strict=True)) for line in lines]


def _chart(against_r: list[Row], against_peer: list[Row]) -> Figure:
    figure = Figure(figsize=(11, 6.5), layout="constrained")
    panels = (
        (against_r, "call", "The same call: times faster than R", 100),
        (against_peer, "drclust", "As good an objective: times faster than drclust", 10),
    )
    for ax, colour, (rows, key, title, target) in zip(figure.subplots(1, 2), COLOURS, panels, strict=False):
        names = [f"{row['data']}: {row[key].replace('`', '').split('(')[0].split(',')[0]}" for row in rows]
        ratios = [float(row["times faster"] or 1) for row in rows]
        bars = ax.barh(names, ratios, color=colour, log=True)
        ax.bar_label(bars, [f"{row['times faster'] or 'under 5'}" for row in rows], padding=3, fontsize=8)
        ax.axvline(target, color="black", linestyle=":", linewidth=1)
        ax.set(
            xlim=(1, 3 * max(ratios)), ylim=(len(rows) - 0.4, -0.6), xlabel=f"dotted: the target, {target}"
        )
        ax.set_title(title, fontsize=10)
        ax.tick_params(labelsize=8)
        ax.spines[["top", "right"]].set_visible(False)
    return figure
