"""What `up_to` leaves free. One alignment serves all the leaves that have the same freedom."""

from __future__ import annotations

from collections.abc import Sequence

from pyclustrd.parity.same.columns import align_columns
from pyclustrd.parity.same.labels import align_labels
from pyclustrd.parity.same.leaves import Pair, Tolerance

FREEDOMS = ("labels", "signs", "order", "rotation", "span")  # rows are put in order before columns are turned


def align(pairs: Sequence[Pair], tolerance: Tolerance) -> None:
    """Turn our side of each pair as close to theirs as its freedoms let it come."""
    for freedom in FREEDOMS:
        free = [pair for pair in pairs if freedom in pair.freedoms and pair.ours.values.size > 1]
        if freedom == "labels":
            align_labels(free)
        else:
            align_columns(free, freedom, tolerance)
