"""Cluster correspondence analysis as van de Velden, Iodice D'Enza & Palumbo (2017) state it."""

import numpy as np

from pyclustrd import RRandom
from pyclustrd.solvers.correspondence.clusca import best_clusca


def naive(z, labels, n_axes, kmeans):
    """By turns: correspondence analysis of the clusters by the categories, and k-means on the scores."""
    weighted = (z - z.mean(axis=0)) / np.sqrt(z.sum(axis=0))

    def analysis():
        members = np.eye(labels.max() + 1)[labels]
        roots = np.sqrt(members.sum(axis=0))[:, None]
        u, singular, vt = np.linalg.svd(members.T @ weighted / roots, full_matrices=False)
        return vt[:n_axes].T, (u * singular / roots)[:, :n_axes], (singular[:n_axes] ** 2).sum()

    axes, centroids, inertia = analysis()
    for _ in range(100):
        labels, previous = kmeans(weighted @ axes, centroids), inertia
        axes, centroids, inertia = analysis()
        if inertia - previous <= 1e-4:
            break
    return labels, axes


def test_the_same_descent(survey, kmeans):
    found, loadings = best_clusca(
        survey.matrix, survey.n_clusters, survey.n_axes, 1, RRandom(1), survey.labels
    )

    labels, axes = naive(np.hstack(survey.blocks), survey.labels, survey.n_axes, kmeans)
    np.testing.assert_array_equal(found, labels)
    np.testing.assert_allclose(loadings * np.sign((loadings * axes).sum(axis=0)), axes, atol=1e-9)
