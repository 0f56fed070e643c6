"""What the five estimators share: scikit-learn's protocol around one `Solution`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import Data, check_data
from pyclustrd.core.solution import Solution
from pyclustrd.core.summary import Summary, summarise
from pyclustrd.rbase.clusters import nearest

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class SubspaceClusterer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """A clustering in a linear subspace of the scaled data. A subclass provides `_solve`.

    Attributes:
        labels_: each training row's cluster, from 0 by falling size.
        components_: the loadings, one row an axis; each axis has its largest loading positive.
        cluster_centers_: the centroids in the subspace.
        objective_: the fitted objective, on R's scale.
        solution_: all of these, with names, for summaries and plots.
    """

    def _solve(self, data: Data) -> Solution:
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> Self:
        fit = self.solution_ = self._solve(self._checked(X, fitting=True))
        self.labels_, self.components_ = fit.labels, fit.loadings.T
        self.cluster_centers_, self.objective_ = fit.centroids, fit.objective
        self._n_features_out = len(self.components_)
        return self

    def transform(self, X: Any) -> Floats:
        """The scores of the rows."""
        values = self._checked(X).values
        return self.solution_.project(values)

    def predict(self, X: Any) -> Ints:
        """The nearest centroid of each row, in the subspace."""
        values = self._checked(X).values
        return self.solution_.assign(values)

    def inverse_transform(self, X: Any) -> Floats:
        """The points, in the data's own units, that lie in the subspace and have these scores."""
        check_is_fitted(self)
        scores = check_data(X, min_rows=1).values
        if scores.shape[1] != len(self.components_):
            raise ValueError(
                f"X has {scores.shape[1]} columns, but the fit has {len(self.components_)} components"
            )
        return self.solution_.scaling.undo(scores @ self.components_)

    def score(self, X: Any, y: Any = None) -> float:
        """The objective on these rows, each at its nearest centroid, signed so that higher is better."""
        values = self._checked(X).values
        scaled = self.solution_.scaling.apply(values)
        scores = scaled @ self.components_.T
        within = ((scores - self.cluster_centers_[nearest(scores, self.cluster_centers_)]) ** 2).sum()
        return float(self._score(scaled, scores, within))

    def _score(self, scaled: Floats, scores: Floats, within: float) -> float:
        return -within

    def summary(self) -> Summary:
        check_is_fitted(self)
        return summarise(self.solution_, *self._summary_lines())

    def _summary_lines(self) -> list[str]:
        return []

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """The map of rows and centroids."""
        from pyclustrd import plots

        check_is_fitted(self)
        return plots.rows(self, ax=ax, **options)

    def _checked(self, X: Any, fitting: bool = False) -> Data:
        if not fitting:
            check_is_fitted(self)
        if hasattr(X, "iloc") or isinstance(X, np.ma.MaskedArray):
            table = X  # our own checks name the row and the column at fault
        else:
            table = check_array(X, ensure_all_finite=False, ensure_min_samples=1 + fitting, estimator=self)
        validate_data(self, X, reset=fitting, skip_check_array=True)
        return check_data(table, min_rows=1 + fitting)
