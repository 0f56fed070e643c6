"""Iterative factorial clustering (Iodice D'Enza & Palumbo 2013), with clustrd's weights and loss."""

import numpy as np
import pytest

from pyclustrd import RRandom
from pyclustrd.solvers.correspondence.ifcb import best_ifcb


def naive(z, labels, n_axes, kmeans):
    """By turns: non-symmetric correspondence analysis of the clusters, and k-means on the weighted rows."""
    n, q, identity, loss = len(z), z[0].sum(), np.eye(labels.max() + 1), np.inf
    for _ in range(101):
        table = identity[labels].T @ z / (n * q)
        shares, masses = table.sum(axis=1), table.sum(axis=0)
        u, singular, vt = np.linalg.svd(np.sqrt(q * masses) * (table / masses - shares[:, None]))
        u, singular, v = u[:, :n_axes], singular[:n_axes], vt[:n_axes].T
        standard = v / np.sqrt(masses * np.sqrt(q))[:, None]
        scores = shares[labels, None] * z @ standard / np.sqrt(q)

        labels = kmeans(scores, u * singular)
        members = identity[labels]
        centred, centroids = members - members.mean(axis=0), np.linalg.pinv(members) @ scores
        predicted = (z - masses * q / n) * np.sqrt(masses) @ (standard * singular) @ u.T
        previous, loss = (
            loss,
            ((centred - predicted) ** 2).sum() + ((scores - centred @ centroids) ** 2).sum(),
        )
        if previous - loss <= 1e-8:
            break
    return labels, scores, singular, loss


def test_the_same_descent(survey, kmeans):
    fit = best_ifcb(survey.matrix, survey.n_clusters, survey.n_axes, 1, RRandom(1), survey.labels)

    labels, scores, singular, loss = naive(np.hstack(survey.blocks), survey.labels, survey.n_axes, kmeans)
    np.testing.assert_array_equal(fit.labels, labels)
    np.testing.assert_allclose(fit.scores * np.sign((fit.scores * scores).sum(axis=0)), scores, atol=1e-9)
    np.testing.assert_allclose(fit.singular, singular, rtol=1e-9)
    assert fit.loss == pytest.approx(loss, rel=1e-11)
