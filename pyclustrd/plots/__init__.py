"""Plots with matplotlib. Each takes the axes to draw on, or makes its own, and returns them."""

from pyclustrd.plots.as_in_r import clustrd
from pyclustrd.plots.biplots import biplot, categories, circle
from pyclustrd.plots.canvas import svg
from pyclustrd.plots.choice import cluster_counts, scree, stability, tuning
from pyclustrd.plots.levels import residuals
from pyclustrd.plots.maps import rows
from pyclustrd.plots.silhouettes import silhouette
from pyclustrd.plots.trees import dendrogram, tree
from pyclustrd.plots.variables import loadings, profiles

__all__ = [
    "biplot",
    "categories",
    "circle",
    "cluster_counts",
    "clustrd",
    "dendrogram",
    "loadings",
    "profiles",
    "residuals",
    "rows",
    "scree",
    "silhouette",
    "stability",
    "svg",
    "tree",
    "tuning",
]
