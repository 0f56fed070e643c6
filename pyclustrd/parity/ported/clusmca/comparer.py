"""How two results of clusmca are compared, field by field. R's keep no row names."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy.linalg import subspace_angles

from pyclustrd.core.arrays import Floats
from pyclustrd.parity.engine import alignment
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Comparison, Tolerances, View, close, equal, unlisted
from pyclustrd.parity.ported import coding, reading
from pyclustrd.parity.ported.clusmca.call import Asked
from pyclustrd.parity.ported.pairing import PORT_ONLY
from pyclustrd.parity.r.values import Fields


def compare_clusmca(case: Case, a: Fields, b: Fields, tolerances: Tolerances) -> Comparison:
    asked, rows = Asked(case), reading.names_of(case.r_data)
    ours, theirs = (
        reading.counted(np.ravel(side["cluster"]), (len(case.data),), asked.nclus) for side in (a, b)
    )
    renumber = alignment.match_labels(ours, theirs)
    order, axes = np.argsort(renumber), slice(asked.determined)
    first, second = (
        {
            "obscoord": reading.matrix(side["obscoord"])[:, axes],
            "attcoord": _by_level(side)[:, axes],
            "centroid": np.reshape(np.asarray(side["centroid"], dtype=float), (asked.nclus, -1))[:, axes],
        }
        for side in (a, b)
    )
    second["centroid"] = second["centroid"][order]
    turn = alignment.best_rotation(first["attcoord"], second["attcoord"])
    angles = subspace_angles(first["attcoord"], second["attcoord"])
    floors = {"centroid": 1e-6 * np.abs(first["obscoord"]).max()}  # one cluster's is zero but for rounding
    checks = [
        alignment.partition_check("partition", ours, theirs, rows),
        Check("subspace", float(angles.max()), tolerances.angle),
        close("criterion", a["criterion"], b["criterion"], tolerances.objective),
        *(
            close(name, first[name], second[name] @ turn, tolerances.field, floors.get(name, 0))
            for name in first
        ),
        equal("size", a["size"], np.atleast_1d(b["size"])[order]),
        coding.same_table("odata", a["odata"], b["odata"]),
        equal("nstart", a["nstart"], b["nstart"]),
    ]
    checks += unlisted(a, b, [*(check.name for check in checks), "cluster", "alphak", "gamma", *PORT_ONLY])
    index = pd.RangeIndex(1, len(ours) + 1) if rows is None else pd.Index(rows)
    return Comparison(
        checks,
        rand=alignment.adjusted_rand(ours, theirs),
        angles=angles,
        objectives=(float(a["criterion"]), float(b["criterion"])),
        higher_is_better=asked.method == "clusCA" and asked.nclus > 1,
        realigned=bool((order != np.arange(len(order))).any() or (np.abs(np.diag(turn)) < 1 - 1e-12).any()),
        views=(
            View(ours, first["obscoord"], first["attcoord"], index),
            View(renumber[theirs], second["obscoord"] @ turn, second["attcoord"] @ turn, index),
        ),
    )


def _by_level(fit: Fields) -> Floats:
    """`attcoord` in an order that does not depend on that of the fit's columns and levels."""
    marks, places = coding.indicators(coding.as_frame(fit["odata"])), reading.matrix(fit["attcoord"])
    if len(places) != marks.shape[1]:
        raise ValueError(f"attcoord has {len(places)} rows, for {marks.shape[1]} levels")
    # Levels with the same rows have the same place, so the rows can stand for the names.
    return places[
        sorted(range(len(places)), key=[column.tobytes() for column in marks.to_numpy().T].__getitem__)
    ]
