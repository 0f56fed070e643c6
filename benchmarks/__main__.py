"""`python -m benchmarks` runs every section and writes the page; with section names it only prints those."""

import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks import growth, optima, peers, same_call
from benchmarks.same_call import Row
from pyclustrd.core.files import atomic
from pyclustrd.parity.r.session import shared_session
from pyclustrd.plots.palette import COLOURS

DOCS = Path(__file__).parent.parent / "docs"
SECTIONS = (
    same_call.fits,
    same_call.analyses,
    same_call.fortran,
    optima.held_out,
    optima.kmeans,
    optima.economies,
    optima.real_data,
    peers.drclust,
    growth.million_rows,
    growth.ten_times,
    same_call.new_processes,
)
ON_REQUEST = (optima.tuning, optima.known_values)


def table(rows: list[Row]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join(
        "| " + " | ".join("" if cell is None else str(cell) for cell in line) + " |" for line in lines
    )


def chart(against_r: list[Row], against_peer: list[Row]) -> Figure:
    figure = Figure(figsize=(11, 6.5), layout="constrained")
    panels = (
        (against_r, "call", "The same call: times faster than R", 100),
        (against_peer, "drclust", "As good an objective: times faster than drclust", 10),
    )
    for ax, colour, (rows, key, title, target) in zip(figure.subplots(1, 2), COLOURS, panels, strict=False):
        names = [f"{row['data']}: {row[key].replace('`', '').split('(')[0].split(',')[0]}" for row in rows]
        ratios = [row["times faster"] or 1 for row in rows]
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


def setting() -> str:
    found = {name: version(name) for name in ("numpy", "numba", "scikit-learn")} | shared_session().versions
    software = ", ".join(f"{name} {number}" for name, number in found.items())
    return f"{os.cpu_count()} cores, {platform.machine()}; Python {platform.python_version()}, {software}"


def main(wanted: list[str]) -> None:
    by_name = {section.__name__: section for section in (*SECTIONS, *ON_REQUEST)}
    if unknown := set(wanted) - set(by_name):
        sys.exit(f"no section {', '.join(unknown)}; there are {', '.join(by_name)}")
    results: dict[object, list[Row]] = {}
    for section in [by_name[name] for name in wanted] or SECTIONS:
        print(section.__doc__, flush=True)
        for row in section():
            print("  ", *row.values(), sep=" | ", flush=True)
            results.setdefault(section, []).append(row)
    if wanted:
        return
    with atomic(DOCS / "images" / "benchmark.png") as draft:
        chart(
            results[same_call.fits] + results[same_call.analyses],
            results[peers.drclust],
        ).savefig(draft, dpi=110)
    parts = [
        "# Benchmark results",
        f"Written by `make benchmark` in one run on {setting()}.\n"
        "[Performance](performance.md) gives the method.",
        "![Speed against R and drclust](images/benchmark.png)",
        *(f"## {section.__doc__}\n\n{table(rows)}" for section, rows in results.items()),
    ]
    with atomic(DOCS / "benchmark-results.md") as draft:
        draft.write_text("\n\n".join(parts) + "\n", encoding="utf-8")


main(sys.argv[1:])
