"""The thesis's eight figures, as SVG."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from pyclustrd import datasets, plots
from pyclustrd.core.inputs import check_data
from pyclustrd.fitting.encoder import standardise
from pyclustrd.fitting.solution import Solution
from pyclustrd.plots.canvas import title
from pyclustrd.plots.maps import map_size
from pyclustrd.thesis.analyses import Analyses, true_classes

_SMALL = (5.6, 4.0)


def draw(analyses: Analyses) -> dict[str, str]:
    """Each panel, by the name of its analysis: "simulated_fkm", "economies_cdpca" and so on."""
    panels = {}
    for name, fit in {"truth": _truth(), **analyses.simulated}.items():
        wrong = np.where(fit.labels != true_classes(), fit.row_names.astype(str), "")
        components = f" on {fit.scores.shape[1]} components" if name.startswith("tandem") else ""
        misplaced = f": {np.count_nonzero(wrong)} of {len(wrong)} misplaced" if name != "truth" else ""
        panels[f"simulated_{name}"] = _map(fit, _SMALL, list(wrong), fit.method + components + misplaced)
    for name, fit in analyses.economies.items():
        heading = f"{fit.method}: {fit.objective_name} = {fit.objective:.7g}"
        panels[f"economies_{name}"] = _map(fit, map_size(fit, named=True), list(fit.row_names), heading)
    return panels


def _truth() -> Solution:
    encoded = standardise(check_data(datasets.simulated()[["V1", "V2"]]), center=False, scale=False)
    return Solution.of(
        encoded,
        true_classes(),
        np.eye(2),
        method="The true classes",
        objective=np.nan,
        objective_name="",
        first_label=1,
    )


def _map(fit: Solution, size: tuple[float, float], names: Sequence[object], heading: str) -> str:
    figure = Figure(figsize=size, layout="constrained")
    title(plots.rows(fit, figure.subplots(), names=names), heading)
    return plots.svg(figure)
