"""Verdicts as one HTML page, with each check against its tolerance and both fits side by side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from pyclustrd import pages, plots
from pyclustrd.parity.engine.verdicts import Outcome
from pyclustrd.parity.ported import scoring
from pyclustrd.parity.report import text

_MOST_NAMED = 25


def as_html(outcomes: Sequence[Outcome]) -> str:
    cases = [
        {"outcome": outcome, "cells": text.row(outcome), "tone": _tone(outcome), "maps": _maps(outcome)}
        for outcome in outcomes
    ]
    return pages.render(
        Path(__file__).with_name("report.html"),
        cases=cases,
        headings=text.HEADINGS,
        source=text.source(outcomes),
        tally=text.closing_line(outcomes),
    )


def _tone(outcome: Outcome) -> str:
    if outcome.verdict.agreed:
        return "good"
    return "note" if outcome.passed else "bad"


def _maps(outcome: Outcome) -> str | None:
    """Both maps of the rows on common axes, as SVG. Rows that changed cluster are named, if they are few."""
    views, fit = outcome.comparison and outcome.comparison.views, getattr(outcome.ours, "solution", None)
    if not views or fit is None:
        return None
    moved = views[0].labels != views[1].labels
    names = np.where(moved, views[0].row_names, "").tolist() if 0 < moved.sum() <= _MOST_NAMED else False
    figure = Figure(figsize=(11, 4.6), layout="constrained")
    for ax, view, side in zip(figure.subplots(1, 2), views, ("The port", "R"), strict=True):
        labels = np.unique(view.labels, return_inverse=True)[1]
        centroids = scoring.means(view.scores, labels)
        shown = replace(
            fit, method=side, labels=labels, scores=view.scores, loadings=view.loadings, centroids=centroids
        )
        plots.rows(shown, ax, names=names)
    return plots.svg(figure)
