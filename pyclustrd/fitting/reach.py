"""Whether new rows resemble the fitted ones at all. `predict` gives a row a cluster even if it does not."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from pyclustrd.core.arrays import Floats, row_blocks
from pyclustrd.core.inputs import Data
from pyclustrd.fitting.categories import MixedEncoder
from pyclustrd.fitting.encoder import Encoder
from pyclustrd.fitting.storage import Stored
from pyclustrd.rbase.clusters import nearest

NEAR_SHARE = 0.99


@dataclass(frozen=True, eq=False, repr=False)
class Reach(Stored, kind="reach"):
    """The distance from the nearest cluster's mean within which 99% of the fitted rows lie.

    It is measured on all coded columns, since a row can be odd in a direction that the dimensions ignore.
    """

    centres: Floats
    limit: float

    @classmethod
    def of(cls, centres: Floats, encoder: Encoder, fitted: Data) -> Reach:
        limit = np.quantile(_distances(centres, encoder, fitted), NEAR_SHARE, method="higher")
        return cls(centres, float(limit))

    def is_far(self, encoder: Encoder, data: Data) -> npt.NDArray[np.bool_]:
        # The margin keeps the row that set the limit within it, however another machine rounds.
        return _distances(self.centres, encoder, data) > self.limit * (1 + 1e-9) + 1e-7


def _distances(centres: Floats, encoder: Encoder, data: Data) -> Floats:
    if isinstance(encoder, MixedEncoder):  # by inner products, so that no indicator is written out
        nearness = 2 * encoder.project(data, centres.T) - (centres**2).sum(axis=1)
        return np.sqrt(np.maximum(_squared_lengths(encoder, data) - nearness.max(axis=1), 0))
    distances = np.empty(len(data.values))
    for block in row_blocks(len(distances), centres.shape[1]):
        coded = encoder.encode(data.values[block])
        distances[block] = np.linalg.norm(coded - centres[nearest(coded, centres)], axis=1)
    return distances


def _squared_lengths(encoder: MixedEncoder, data: Data) -> Floats:
    """A category adds 1 / share - 1 to the squared length of a coded row."""
    squares = (((data.values[:, data.numeric] - encoder.center) / encoder.scale) ** 2).sum(axis=1)
    for column in data.factors:
        squares += 1 / encoder.shares[encoder.level_variables == column][data.codes(column)] - 1
    return squares
