"""The register's entries for R's cluster package. r_scripts/wrappers/plain.R has their mends."""

import numpy as np

from pyclustrd.parity.engine.declaration import Difference
from pyclustrd.parity.engine.dispute import Dispute
from pyclustrd.parity.ported.common_entries import NEITHER

DAISY_TYPES = Difference(
    "daisy-types",
    'R ignores the types `"factor"`, `"ordered"` and `"numeric"`, which its help page lists. It ignores '
    '`"logratio"` and `"ordratio"` in a matrix without column names, and ranks the values of several '
    '`"ordratio"` columns among each other.',
    "The port gives each column the type that was asked for.",
    "identical(c(cluster::daisy(eco, type = list(factor = 1))), c(cluster::daisy(eco)))",
    mended=True,
    hides_in=lambda case: bool(case.argument("type")),
)


def _unknown_metric(dispute: Dispute) -> bool:
    metric = str(dispute.case.argument("metric", "euclidean")).lower()
    return dispute.only_port_refuses and not any(
        each.startswith(metric) for each in ("euclidean", "manhattan")
    )


IGNORED_METRIC = Difference(
    "ignored-metric",
    '`agnes` and `diana` take any `metric` but `"manhattan"`, written out, for the Euclidean one. That goes '
    'for `"manh"` and for `"gower"`.',
    "The port takes a shortened name, and raises an error for an unknown one.",
    'identical(cluster::agnes(eco, metric = "manh")$height, cluster::agnes(eco)$height)',
    use="Use the port's numbers. For Gower's distance, pass `daisy(x)`.",
    mended=True,
    shown_by=_unknown_metric,
    evidence="The metric is unknown, and the port refuses it.",
    hides_in=lambda case: case.argument("metric", "euclidean") not in ("euclidean", "manhattan"),
)

CUT_BY_BANNER = Difference(
    "cut-by-banner",
    "R cannot cut a tree of `agnes` or `diana` at a height, since it takes the banner for the heights of the "
    "merges.",
    "The port cuts it as R does after `as.hclust`.",
    "fails(cutree(cluster::agnes(eco), h = 50))",
    mended=True,
)

RANDOM_MEDOIDS = Difference(
    "random-medoids",
    'R fails with `medoids = "random"` unless it is also given `nstart`, or the variant `"faster"`.',
    "The port makes one start.",
    'fails(cluster::pam(eco, 3, medoids = "random"))',
    mended=True,
)

ENDLESS_SWAPS = Difference(
    "endless-swaps",
    "With `pamonce` 1 or 2 and repeated rows, R can take rounding for a gain, and swap equal rows for ever.",
    "The port stops after 100 such swaps. R gives no answer to compare it with.",
    "endless <- function(k) {\n"
    "  setTimeLimit(cpu = 0.5, transient = TRUE)\n"
    "  on.exit(setTimeLimit())\n"
    "  fails(cluster::pam(eco[rep(1:k, 9), ], k, pamonce = 1))\n"
    "}\n"
    "!is.na(Position(endless, 2:20))",
)

IGNORED_DISTANCES = Difference(
    "ignored-distances",
    "Given a result of `pam` and distances, R ignores the distances, and returns the fit's own widths.",
    "The port measures the fit's clusters by the distances that it is given.",
    "fit <- cluster::pam(eco, 3)\n"
    'identical(cluster::silhouette(fit, dist(eco, "canberra")), cluster::silhouette(fit))',
    mended=True,
    hides_in=lambda case: hasattr(case.data, "silinfo") and bool(case.arguments),
)

NO_SILHOUETTE = Difference(
    "no-silhouette",
    "For a single cluster, or one for each row, R returns a lone `NA` in place of a table.",
    "The port raises an error.",
    "identical(cluster::silhouette(rep(1, 77), dist(eco)), NA)",
    use=NEITHER,
    shown_by=lambda dispute: dispute.only_port_refuses and np.ndim(dispute.theirs["value"]) == 0,
    evidence="R's result is that `NA`.",
)


def _improper(dispute: Dispute) -> bool:
    case = dispute.case
    if not dispute.only_port_refuses:
        return False
    if case.function_name == "cmdscale":
        table = np.asarray(case.data, dtype=np.float64)
        return table.ndim == 2 and not (np.allclose(table, table.T) and np.allclose(table.diagonal(), 0))
    given = case.argument("dist", case.argument("dmatrix", case.data))
    are_distances = hasattr(given, "Size") or given is not case.data or case.argument("diss", False)
    numbers = np.asarray(given, dtype=np.float64)
    return bool(are_distances and ((np.tril(numbers, -1) if numbers.ndim == 2 else numbers) < 0).any())


IMPROPER_DISTANCES = Difference(
    "improper-distances",
    "R goes on with negative dissimilarities, for which these methods are not defined. Its `cmdscale` "
    "takes a table that is not symmetric or has no zeros on its diagonal, and reads half of it once centred.",
    "The port raises an error.",
    "!fails(cluster::pam(-dist(eco), 3)) && !fails(cmdscale(as.matrix(eco[1:12, ])))",
    use=NEITHER,
    shown_by=_improper,
    evidence="The distances are of that kind.",
)
