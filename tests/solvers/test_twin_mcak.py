"""Multiple correspondence analysis with k-means (Hwang, Dillon & Takane 2006), with clustrd's weights."""

import numpy as np
import pytest

from pyclustrd import RRandom
from pyclustrd.solvers.correspondence.mcak import best_mcak


def naive(blocks, scores, labels, alpha, kmeans):
    """By turns: k-means on the orthonormal scores F, and F from the variables and the clusters together."""
    z, identity, loss = np.hstack(blocks), np.eye(labels.max() + 1), np.inf
    variables = (z - z.mean(axis=0)) / np.sqrt(len(blocks) * z.sum(axis=0))
    centred = [block - block.mean(axis=0) for block in blocks]
    centroids = np.linalg.pinv(identity[labels]) @ scores
    for step in range(101):
        labels = kmeans(scores, centroids, by_lloyd=step == 0 and scores.shape[1] == 1 and alpha < 1)
        members = identity[labels]
        centroids = np.linalg.pinv(members) @ scores
        if alpha == 1:
            return labels, scores, ((scores - centroids[labels]) ** 2).sum()

        clusters = (members - members.mean(axis=0)) / np.sqrt(members.sum(axis=0))
        both = np.hstack([alpha * variables, (1 - alpha) * clusters])
        scores = np.linalg.svd(both, full_matrices=False)[0][:, : scores.shape[1]]
        scores *= np.sign((scores * centroids[labels]).sum(axis=0))
        fitted = [block @ np.linalg.lstsq(block, scores, rcond=1e-9)[0] for block in centred]
        of_variables = sum(np.trace(scores.T @ (scores - part)) for part in fitted)
        of_clusters = np.trace(scores.T @ (scores - centroids[labels]))
        previous, loss = loss, alpha * of_variables + (1 - alpha) * of_clusters
        if previous - loss <= 1e-4:
            break
    return labels, scores, loss


@pytest.mark.parametrize("alpha", [0.2, 0.5, 0.95, 1.0])
def test_the_same_descent(survey, alpha, kmeans):
    x = survey.matrix.dense(slice(None))
    u, singular, vt = np.linalg.svd(x, full_matrices=False)
    rank, first = x.shape[1] - len(survey.blocks), u[:, : survey.n_axes]
    components = singular[:rank] / np.sqrt(len(x)), vt[:rank].T
    fit = best_mcak(survey.matrix, components, first, alpha, survey.n_clusters, 1, RRandom(1), survey.labels)

    labels, scores, loss = naive(survey.blocks, first, survey.labels, alpha, kmeans)
    np.testing.assert_array_equal(fit.labels, labels)
    np.testing.assert_allclose(fit.scores, scores, atol=1e-9)
    assert fit.loss == pytest.approx(loss, rel=1e-11)
