"""clustrd's `cluspcamix`: the descent of `cluspca`, on numeric and categorical variables together."""

from dataclasses import dataclass
from typing import Any

from pyclustrd.core.arrays import Labelled
from pyclustrd.core.inputs import check_flag, check_mixed
from pyclustrd.core.r_arguments import Choice, match_arg
from pyclustrd.fitting.categories import encode_mixed
from pyclustrd.methods.subspace.function import ClusPCAResult, fit_as_in_r, subspace_departures
from pyclustrd.methods.subspace.solution import ALPHAS
from pyclustrd.rbase.random import RRandom

_ALPHAS = {f"mixed{name}": alpha for name, alpha in ALPHAS.items()}


@dataclass(frozen=True, eq=False, repr=False)
class ClusPCAMixResult(ClusPCAResult):
    """As `cluspca`'s. `attcoord` is of the numeric variables, and `attcatcoord` of the categories, if any."""

    attcatcoord: Labelled | None


def cluspcamix(
    data: Any,
    nclus: int,
    ndim: int | None = None,
    method: Choice = "mixedRKM",
    center: bool = True,
    scale: bool = True,
    alpha: float | None = None,
    rotation: str = "none",
    nstart: int = 100,
    smartStart: Any = None,
    seed: int | RRandom | None = None,
) -> ClusPCAMixResult:
    """Cluster rows of mixed data and reduce the variables at once, with R's answer for R's seed.

    Every column that does not hold numbers is categorical (van de Velden, Iodice D'Enza & Markos 2019).
    `method` is "mixedRKM" or "mixedFKM". The other arguments are those of `cluspca`, and `center` and
    `scale` apply to the numeric columns.
    """
    table = check_mixed(data)
    method = match_arg("method", method, tuple(_ALPHAS), several_ok=True)
    center, scale = check_flag("center", center), check_flag("scale", scale)  # R takes no vectors here
    fields = fit_as_in_r(
        table, encode_mixed, nclus, ndim, _ALPHAS[method] if alpha is None else alpha,
        center, scale, rotation, nstart, smartStart, seed,
    )  # fmt: skip
    places = fields["solution"].details.get("category_coordinates")
    if places is not None:
        places = table.labelled(places.to_numpy(), places.index, places.columns)
    if len(fields["size"]) > 1:  # for one cluster R gives the loadings of the levels too
        fields["attcoord"] = fields["attcoord"][: len(table.numeric)]
    elif isinstance(seed, RRandom):  # and it draws the seeds of the starts that it does not make
        seed.draw_seeds(int(nstart))
    named = {value: name for name, value in _ALPHAS.items()}
    result = ClusPCAMixResult(**fields, method=named.get(fields["alpha"], method), attcatcoord=places)
    return result._departed(subspace_departures(result, table, ndim, rotation, mixed=True))
