"""The register's entries that the functions for categories share."""

from pyclustrd.parity.engine.declaration import Difference
from pyclustrd.parity.engine.dispute import Dispute
from pyclustrd.parity.ported import coding
from pyclustrd.parity.ported.common_entries import NEITHER

# For reproducers: five of the economies' columns, each cut into three.
FACTORS = "x <- data.frame(lapply(eco[1:5], function(column) cut(rank(column), 3, letters[1:3])))\n"
MIXED = FACTORS + "x <- cbind(x, eco[6:8])\n"


def _missing_category(dispute: Dispute) -> bool:
    gaps = coding.as_frame(dispute.case.r_data).isna().to_numpy().any()
    return dispute.only_port_refuses and bool(gaps)


def _useless_factor(dispute: Dispute) -> bool:
    if not dispute.only_port_refuses:
        return False
    table = coding.as_frame(dispute.case.r_data)
    factors = table if dispute.case.function_name == "clusmca" else table.select_dtypes(exclude="number")
    return bool(factors.nunique().max() > max(0.8 * len(table), 4))


MISSING_CATEGORY = Difference(
    "missing-category",
    "R silently codes a missing category as no level at all, which sets its row apart from every other.",
    "The port raises an error that names the column and the row.",
    FACTORS + "x[3, 2] <- NA\n!fails(clusmca(x, 3, 2, nstart = 1, seed = 1))",
    use=NEITHER,
    shown_by=_missing_category,
    evidence="A cell is missing.",
)

USELESS_FACTOR = Difference(
    "useless-factor",
    "R takes a column of names for a factor, whose levels then outweigh all others.",
    "The port raises an error that names the column, if it has more than four levels for every five rows.",
    FACTORS + "!fails(clusmca(cbind(x, name = rownames(eco)), 3, 2, nstart = 1, seed = 1))",
    use=NEITHER,
    shown_by=_useless_factor,
    evidence="The levels are counted anew.",
)

DROPPED_ARGUMENTS = Difference(
    "dropped-arguments",
    "R drops arguments on their way to the fits of mixed and categorical data. `tuneclus` drops `center`, "
    "`scale`, `alpha` and `rotation`. Both bootstraps run mixedFKM as mixedRKM. `global_bootclus` drops "
    "`alpha` and `alphak`, and an `alpha` stops `local_bootclus`.",
    "The port passes them on.",
    MIXED
    + 'tuned <- function(...) tuneclus(x, 3, 2, "mixedRKM", "crit", nstart = 1, seed = 1, ...)$critbest\n'
    "tuned(scale = FALSE) == tuned()",
    mended=True,
)
