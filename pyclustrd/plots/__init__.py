"""Plots with matplotlib. Each takes the axes to draw on, or makes its own, and returns them."""

from pyclustrd.plots.canvas import svg
from pyclustrd.plots.choice import scree, stability, tuning
from pyclustrd.plots.maps import biplot, rows
from pyclustrd.plots.trees import dendrogram, tree
from pyclustrd.plots.variables import loadings, profiles

__all__ = [
    "biplot",
    "dendrogram",
    "loadings",
    "profiles",
    "rows",
    "scree",
    "stability",
    "svg",
    "tree",
    "tuning",
]
