"""Names beside points, kept clear of each other and of the markers."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.text import Annotation
from matplotlib.transforms import IdentityTransform

from pyclustrd.core.arrays import Floats
from pyclustrd.plots.canvas import LITERAL, shorten
from pyclustrd.plots.palette import GREY

# Lengths are in typographic points. A name may stand at any of these gaps, in any of these directions.
_RINGS = np.array([3.5, 6, 10, 15, 21, 28, 36, 46, 58, 72])
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_GAPS = np.repeat(_RINGS, len(_ANGLES))
_DIRECTIONS = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_RINGS), 1))
_LEADER_FROM = 6  # from this gap on, a line joins the name to its point
_ALONG, _DOT = np.array([0.25, 0.5, 0.75, 0.95]), np.zeros((1, 2))
_PASSES, _SHORTLIST = 4, 40


class Labeller(Artist):
    """Places its names when the figure is drawn, since only then is the size of the axes known."""

    zorder = 1.5  # before the names themselves, and under the markers

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self._ax = ax
        self._names: list[Annotation] = []
        self._markers = np.empty((0, 3))  # x and y in data units, radius in points
        self._placed: tuple[bytes, Floats] | None = None
        self.set_in_layout(False)
        ax.add_artist(self)

    def avoid(self, points: Floats, radius: float) -> None:
        self._markers = np.vstack([self._markers, np.column_stack([points, np.full(len(points), radius)])])

    def name(self, points: Floats, names: Iterable[object], **style: Any) -> None:
        style |= {"textcoords": "offset points", "ha": "center", "va": "center", "in_layout": False}
        for (x, y), name in zip(points, names, strict=True):
            self._names.append(self._ax.annotate(shorten(name), (x, y), (0, 0), zorder=5, **LITERAL, **style))

    def draw(self, renderer: RendererBase) -> None:
        pixels: Any = renderer.points_to_pixels(1.0)
        to_page, frame = self._ax.transData.transform, self._ax.bbox
        shown = [name for name in self._names if name.get_visible() and frame.contains(*to_page(name.xy))]
        if not shown:
            return
        anchors = to_page([name.xy for name in shown]) / pixels
        tagged = np.array([name.get_bbox_patch() is not None for name in shown])
        halves = np.array([name.get_window_extent(renderer).size for name in shown]) / pixels / 2
        halves += np.where(tagged[:, None], 2.0, [1.2, 0.2])
        markers = np.column_stack([to_page(self._markers[:, :2]) / pixels, self._markers[:, 2]])
        scene = np.concatenate([anchors, halves, frame.get_points() / pixels]).round(1).tobytes()
        if self._placed is None or self._placed[0] != scene:
            self._placed = scene, place(anchors, halves, markers, frame.get_points() / pixels)
        centres = self._placed[1]
        for name, offset in zip(shown, centres - anchors, strict=True):
            name.xyann = tuple(offset)
        ends = np.clip(anchors, centres - halves, centres + halves)  # each box's nearest point
        far = np.hypot(*(ends - anchors).T) > _LEADER_FROM - 1
        leaders = list(np.stack([anchors, ends], axis=1)[far] * pixels)
        LineCollection(leaders, colors=GREY, linewidths=0.5, transform=IdentityTransform()).draw(renderer)


def place(anchors: Floats, halves: Floats, markers: Floats, frame: Floats) -> Floats:
    """The centres of boxes of half-sizes `halves`: each in turn takes its cheapest spot, given the others."""
    # Stretching a direction to the unit square makes the box touch its ring with an edge or a corner.
    outward = _DIRECTIONS / np.abs(_DIRECTIONS).max(axis=1, keepdims=True)
    spots = anchors[:, None] + _GAPS[:, None] * _DIRECTIONS + outward * halves[:, None]
    fixed = np.empty(spots.shape[:2])
    for box, half in enumerate(halves):
        outside = np.maximum(frame[0] - spots[box] + half, spots[box] + half - frame[1]).clip(0).sum(axis=1)
        covered = _overlap(spots[box], half, markers[:, :2], markers[:, [2, 2]])
        # A name without a leader must not seem to belong to a neighbour.
        beside = _overlap(spots[box], half + 2, np.delete(anchors, box, axis=0), np.full((1, 2), 3.0))
        fixed[box] = _GAPS + 50 * outside + 3 * covered + 0.2 * beside * (_GAPS < _LEADER_FROM)

    crowding = (np.linalg.norm(anchors[:, None] - anchors, axis=2) < 30).sum(axis=1)
    centres = np.full_like(anchors, np.inf)
    leaders = np.full((len(anchors), len(_ALONG), 2), np.inf)
    for box in np.tile(np.argsort(-crowding, kind="stable"), _PASSES):
        centres[box] = np.inf
        leaders[box] = np.inf
        cost = fixed[box] + 10 * _overlap(spots[box], halves[box], centres, halves)
        # Leaders, each stood for by a few of its points, should not run through names.
        good = np.argsort(cost, kind="stable")[:_SHORTLIST]
        paths = anchors[box] + (_GAPS[good, None] * _DIRECTIONS[good])[:, None] * _ALONG[:, None]
        crossing = _overlap(paths.reshape(-1, 2), _DOT[0], centres, halves).reshape(len(good), -1).sum(axis=1)
        crossed = _overlap(spots[box, good], halves[box], leaders.reshape(-1, 2), _DOT)
        best = (cost[good] + 0.5 * (crossing + crossed)).argmin()
        centres[box], leaders[box] = spots[box, good[best]], paths[best]
    return centres


def _overlap(spots: Floats, half: Floats, centres: Floats, halves: Floats) -> Floats:
    """For a box at each of `spots`, how much it covers of the other boxes. Any touch at all counts."""
    reach = np.broadcast_to(half + halves, centres.shape)
    near = ((centres + reach > spots.min(axis=0)) & (centres - reach < spots.max(axis=0))).all(axis=1)
    width, height = (
        (reach[near, axis] - np.abs(spots[:, axis, None] - centres[near, axis])).clip(0, 12)
        for axis in (0, 1)
    )
    area = width * height
    return area.sum(axis=1) + 3 * np.count_nonzero(area, axis=1)
