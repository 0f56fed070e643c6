"""R's cluster package, and what scripts call beside it."""

from collections.abc import Mapping
from typing import Any

from pyclustrd.parity.engine.plain import declare_plain
from pyclustrd.parity.ported import cluster_entries as entries
from pyclustrd.parity.ported.common_entries import LETTER_CASE

_ROOT_OF_NOISE = 1e-7  # the root of an eigenvalue that is zero but for rounding
_OF_TWINS = (LETTER_CASE, entries.IGNORED_METRIC, entries.IMPROPER_DISTANCES)


def _starts_at_random(given: Mapping[str, Any]) -> bool:
    if (medoids := given.get("medoids")) is not None:
        return isinstance(medoids, str)
    return given.get("nstart") is not None or str(given.get("variant")).lower().startswith("fa")


declare_plain("cluster::daisy", takes_categories=True, differences=(LETTER_CASE, entries.DAISY_TYPES))
declare_plain(
    "cluster::pam",
    takes_categories=True,
    draws=_starts_at_random,
    differences=(LETTER_CASE, entries.RANDOM_MEDOIDS, entries.ENDLESS_SWAPS, entries.IMPROPER_DISTANCES),
)
declare_plain("cluster::agnes", takes_categories=True, differences=_OF_TWINS)
declare_plain("cluster::diana", takes_categories=True, differences=_OF_TWINS)
declare_plain(
    "cluster::silhouette",
    differences=(entries.IGNORED_DISTANCES, entries.NO_SILHOUETTE, entries.IMPROPER_DISTANCES),
)
declare_plain("cluster::clusGap", differences=(LETTER_CASE,))
declare_plain("cluster::maxSE", differences=(LETTER_CASE,))
declare_plain("factoextra::fviz_nbclust", differences=(LETTER_CASE,))
declare_plain(
    "stats::cmdscale",
    up_to={"points": "signs"},
    noise=_ROOT_OF_NOISE,
    field="points",
    differences=(entries.IMPROPER_DISTANCES,),
)
declare_plain("stats::princomp", up_to={"loadings": "signs", "scores": "signs"}, noise=_ROOT_OF_NOISE)
declare_plain("stats::varimax")
declare_plain("stats::promax")
