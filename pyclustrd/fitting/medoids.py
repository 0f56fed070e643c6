"""How a fit of `pam` places a new row, and what is saved of it."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pyclustrd.core.arrays import Floats, Ints, Labelled, row_blocks
from pyclustrd.core.inputs import Data
from pyclustrd.core.r_arguments import as_matrix
from pyclustrd.fitting import storage
from pyclustrd.fitting.encoder import Standardiser
from pyclustrd.fitting.model import Model
from pyclustrd.rbase.dissimilarities import Spatial


@dataclass(frozen=True, eq=False, repr=False)
class StandardiserOfGaps(Standardiser, kind="standardiser of gaps"):
    """It lets missing values through, since a distance can do without them."""

    def _check(self, table: Any) -> Data:
        return table if isinstance(table, Data) else as_matrix(table)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MedoidModel(Model, kind="medoids"):
    """The `centroids` are the medoids, and the scores are the variables as they were measured."""

    manhattan: bool
    precedence: Ints  # the clusters in the order of their medoids' rows: the first wins a tie, as in the fit

    def predict(self, rows: Any) -> Labelled:
        data = self.encoder.read(rows)
        points, count = self._project(data), len(self.centroids)
        labels = np.empty(len(points), np.int64)
        for block in row_blocks(len(points), count):
            measure = Spatial(np.vstack([self.centroids[self.precedence], points[block]]), self.manhattan)
            measure.fill(0, count, distances := np.empty((count, measure.n_rows - count)))
            if not (usable := np.isfinite(distances).all(axis=0)).all():
                raise ValueError(
                    f"{data.row_name(block.start + int(usable.argmin()))} has no variable in common with "
                    "some medoid, or values too large to square"
                )
            labels[block] = self.precedence[distances.argmin(axis=0)]
        return data.labelled(labels + self.first_label, data.rows, "cluster", copy=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        storage.write(self, Path(path))

    def _project(self, data: Data) -> Floats:
        return self.encoder.encode(data.values)
