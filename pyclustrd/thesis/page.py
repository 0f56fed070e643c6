"""The HTML page that sets the recomputed thesis beside the published one."""

from pathlib import Path

import pandas as pd

from pyclustrd import datasets, pages
from pyclustrd.methods.prcomp import prcomp
from pyclustrd.thesis import figures, published
from pyclustrd.thesis.analyses import OTHER_SEEDS, SEED, Analyses


def render(analyses: Analyses) -> str:
    return pages.render(
        Path(__file__).with_name("page.html"),
        tables=analyses.tables,
        simulated=analyses.simulated,
        economies=analyses.economies,
        misplaced=analyses.misplaced,
        panels=figures.draw(analyses),
        old_clustrd=published.OLD_CLUSTRD,
        old_criterion=published.OLD_CRITERION,
        printed_eigenvalue=prcomp(datasets.simulated(as_printed=True), scale=True).sdev[0] ** 2,
        seed=SEED,
        other_seeds=len(OTHER_SEEDS),
        isna=pd.isna,
    )
