"""`python -m benchmarks` runs the named sections, or all, and writes each to the page as it ends."""

import argparse
import os
import platform
import sys
import traceback
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from benchmarks import (
    categories,
    cluster,
    growth,
    harness,
    optima,
    page,
    peers,
    reading,
    same_call,
    scoring,
    trees,
    waves,
)
from pyclustrd.parity.r.session import shared_session

DOCS = Path(__file__).parent.parent / "docs"
SECTIONS = (
    same_call.fits,
    same_call.analyses,
    same_call.fortran,
    categories.categories_in_r,
    categories.kmodes,
    categories.million_categories,
    trees.trees,
    cluster.cluster_in_r,
    cluster.cluster_in_python,
    cluster.cluster_processes,
    optima.held_out,
    optima.kmeans,
    optima.economies,
    optima.real_data,
    peers.drclust,
    growth.million_rows,
    growth.ten_times,
    scoring.new_rows,
    reading.reading,
    waves.waves,
    harness.any_code,
    same_call.first_calls,
    same_call.new_processes,
)
ON_REQUEST = (optima.tuning, optima.known_values)  # only printed


def this_run() -> str:
    found = {name: version(name) for name in ("numpy", "numba", "scikit-learn")} | shared_session().versions
    software = ", ".join(f"{name} {number}" for name, number in found.items())
    return (
        f"from the run of {datetime.now(UTC):%Y-%m-%d %H:%M} UTC on {os.cpu_count()} cores, "
        f"{platform.machine()}; Python {platform.python_version()}, {software}"
    )


def main() -> None:
    by_name = {section.__name__: section for section in (*SECTIONS, *ON_REQUEST)}
    titles = {section.__name__: str(section.__doc__) for section in SECTIONS}
    parser = argparse.ArgumentParser("python -m benchmarks")
    parser.add_argument("sections", nargs="*", help=", ".join(by_name))
    parser.add_argument("--print-only", action="store_true", help="leave the page as it is")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(by_name):
        parser.error(f"no section {', '.join(unknown)}; there are {', '.join(by_name)}")
    run, failed = None if options.print_only else this_run(), []
    for name in options.sections or titles:
        print(by_name[name].__doc__, flush=True)
        try:
            rows = []
            for row in by_name[name]():
                print("  ", *row.values(), sep=" | ", flush=True)
                rows.append(row)
            if run and name in titles:
                page.record(DOCS, titles, name, run, rows)
        except Exception:  # the other sections are still worth their minutes
            traceback.print_exc()
            failed.append(name)
    if failed:
        sys.exit(f"These sections failed, and the page keeps what it had for them: {' '.join(failed)}")


if __name__ == "__main__":
    main()
