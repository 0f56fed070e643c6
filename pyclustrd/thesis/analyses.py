"""The thesis's analyses, call for call as in r_scripts/thesis.R."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from pyclustrd import datasets
from pyclustrd.core.arrays import Ints
from pyclustrd.core.inputs import check_data
from pyclustrd.fitting.encoder import standardise
from pyclustrd.fitting.solution import Solution
from pyclustrd.methods.disjoint.function import CDpca
from pyclustrd.methods.kmeans import kmeans
from pyclustrd.methods.prcomp import prcomp
from pyclustrd.methods.subspace.function import cluspca
from pyclustrd.methods.tandem.function import tandem
from pyclustrd.rbase.clusters import cluster_means
from pyclustrd.solvers.canonical import by_size
from pyclustrd.thesis import published

SEED = 2101
COMPONENTS = (2, 3, 4, 5)
OTHER_SEEDS = range(1, 201)
_PARTITION_STARTS = 1000


@dataclass(frozen=True)
class Analyses:
    simulated: dict[str, Solution]  # clusters numbered after the true classes that they match best
    economies: dict[str, Solution]
    tables: dict[str, published.TableCheck]  # by the thesis's number
    misplaced: pd.DataFrame  # for each analysis of the simulated data


def analyse() -> Analyses:
    simulated, economies = _fit_simulated(), _fit_economies()
    recomputed = {
        "1": prcomp(datasets.simulated(), scale=True).importance,
        "2": _loadings(simulated["fkm"]),
        "3": _loadings(simulated["cdpca"]),
        "6": prcomp(datasets.economies(), scale=True).importance,
        "7a": _loadings(economies["tandem"]),
        "7b": _loadings(economies["fkm_published"]),
        "7c": _loadings(economies["cdpca"]),
    }
    tables = {number: published.check_table(number, table) for number, table in recomputed.items()}
    return Analyses(simulated, economies, tables, _count_misplaced(simulated))


def true_classes() -> Ints:
    return datasets.simulated_classes().to_numpy() - 1


def _loadings(fit: Solution) -> pd.DataFrame:
    return pd.DataFrame(fit.loadings, fit.column_names, fit.axis_names)


def _fit_simulated() -> dict[str, Solution]:
    """Each analysis starts where drawing the noise left the stream; only the tandem fits follow on."""
    data, start = datasets.simulated(), datasets.simulated_stream()
    chained = start.copy()
    fits = {
        "kmeans": kmeans(data, 3, seed=start.copy()).solution,
        **{f"tandem_{count}": tandem(data, 3, count, seed=chained).solution for count in COMPONENTS},
        "fkm": cluspca(data, 3, 2, method="FKM", center=False, scale=False, seed=start.copy()).solution,
        "cdpca": CDpca(data, P=3, Q=2, maxit=100, r=30, seed=start.copy()).solution,
    }
    truth = true_classes()
    for name, fit in fits.items():
        class_of = _best_matching(fit.labels, truth)
        order = class_of.argsort()
        fits[name] = replace(
            fit,
            labels=class_of[fit.labels],
            centroids=fit.centroids[order],
            profiles=fit.profiles[order],
            sizes=fit.sizes[order],
        )
    return fits


def _fit_economies() -> dict[str, Solution]:
    data = datasets.economies()
    return {
        "tandem": tandem(data, 7, 4, seed=SEED).solution,
        "fkm_published": refit_subspace(data, published.read("table_7b"), 7),
        "fkm_today": cluspca(data, 7, 4, method="FKM", nstart=100, seed=SEED).solution,
        "cdpca": CDpca(data, P=7, Q=4, maxit=1000, r=30, seed=SEED).solution,
    }


def refit_subspace(table: pd.DataFrame, loadings: pd.DataFrame, n_clusters: int) -> Solution:
    """Both steps of factorial k-means, once, from given loadings. They come back only if they are a solution.

    The partition is the best one in their subspace; the new axes have the least spread within its clusters.
    """
    encoded = standardise(check_data(table))
    scaled = encoded.points
    scores = scaled @ loadings.loc[table.columns].to_numpy()
    labels = kmeans(scores, n_clusters, iter_max=1000, nstart=_PARTITION_STARTS, seed=SEED).cluster - 1
    residuals = scaled - cluster_means(scaled, labels, n_clusters)[labels]
    spreads, axes = (part[..., : loadings.shape[1]] for part in np.linalg.eigh(residuals.T @ residuals))
    axes *= np.where((axes * loadings.loc[table.columns].to_numpy()).sum(axis=0) < 0, -1, 1)
    return Solution.of(
        encoded,
        by_size(labels),
        axes,
        method="Factorial k-means",
        objective=float(spreads.sum()),
        objective_name="criterion",
        first_label=1,
    )


def _best_matching(labels: Ints, truth: Ints) -> Ints:
    """The class of each cluster that puts the most rows right."""
    shared = np.zeros((3, 3))
    np.add.at(shared, (labels, truth), 1)
    return linear_sum_assignment(shared, maximize=True)[1].astype(np.int64)


def _count_misplaced(fits: dict[str, Solution]) -> pd.DataFrame:
    """The counts, and for the single k-means runs what other starts give."""
    truth = true_classes()
    table = pd.DataFrame({"recomputed": [(fit.labels != truth).sum() for fit in fits.values()]}, list(fits))
    table["published"] = published.read("misplaced")["misplaced"]
    others = {}
    for name in ["kmeans", *(f"tandem_{count}" for count in COMPONENTS)]:
        runs = [kmeans(fits[name].scores, 3, iter_max=1000, seed=seed).cluster - 1 for seed in OTHER_SEEDS]
        counts = np.array([(_best_matching(labels, truth)[labels] != truth).sum() for labels in runs])
        hits = (counts == table.loc[name, "published"]).sum()
        others[name] = {"fewest": counts.min(), "most": counts.max(), "hits": hits}
    return table.join(pd.DataFrame(others).T).astype("Int64")
