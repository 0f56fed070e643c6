"""scikit-learn's protocol around a method's specification."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import Data, as_pandas, check_data, is_frame
from pyclustrd.fitting.solution import HasSolution, Solution
from pyclustrd.fitting.spec import Spec


class Clusterer(
    Spec, HasSolution, ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator
):
    """`class Estimator(SomeSpec, Clusterer)` is a whole estimator, with the specification's parameters.

    Attributes:
        labels_: each training row's cluster, from 0 by falling size.
        components_: the loadings, one row an axis; each axis has its largest loading positive.
        cluster_centers_: the centroids in the subspace.
        objective_: the fitted objective, on R's scale.
        solution_: all of these, with names, for summaries and plots.
    """

    @property
    def solution(self) -> Solution:
        check_is_fitted(self, "solution_")
        return self.solution_

    def fit(self, X: Any, y: Any = None) -> Self:
        fit = self.solve(self._read(table := self._table(X, min_rows=2)))
        validate_data(self, table, skip_check_array=True)  # only now, so that a failed fit changes nothing
        self.solution_ = fit
        self.labels_, self.components_ = fit.labels, fit.loadings.T
        self.cluster_centers_, self.objective_ = fit.centroids, fit.objective
        self._n_features_out = len(self.components_)
        for name, value in fit.details.items():
            setattr(self, f"{name}_", value)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        return self.fit(X).solution_.scores.copy()

    def transform(self, X: Any) -> Floats:
        """The scores of the rows."""
        return self.solution.transform(self._new_rows(X))

    def predict(self, X: Any) -> Ints:
        """The cluster of each row. As in scikit-learn, the columns must be the fitted ones, in order."""
        return self.solution.predict(self._new_rows(X))

    def inverse_transform(self, X: Any) -> Floats:
        """The points, in the data's own units, that lie in the subspace and have these scores."""
        fit, scores = self.solution, check_data(X, min_rows=1).values
        if scores.shape[1] != len(self.components_):
            raise ValueError(
                f"X has {scores.shape[1]} columns, but the fit has {len(self.components_)} components"
            )
        return fit.encoder.decode(scores @ np.linalg.pinv(fit.loadings))

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The objective on these rows, signed so that higher is better. A weight multiplies its row's part.

        It rises with `n_clusters`. To choose that in a grid search, use `pyclustrd.silhouette_scorer`.
        """
        fit, data = self.solution, self._new_rows(X)
        scores = fit.transform(data)
        gaps = fit.rule.measured(scores - fit.centroids[fit.predict(data) - fit.first_label])
        losses = self._losses(fit, data, fit.rule.measured(scores), (gaps**2).sum(axis=1))
        return -float(
            losses.sum() if sample_weight is None else losses @ _weights(sample_weight, len(losses))
        )

    def _table(self, X: Any, min_rows: int) -> Any:
        """Our own checks of a frame name the row and the column at fault, so scikit-learn's are left out."""
        if is_frame(X):
            return as_pandas(X)
        if isinstance(X, np.ma.MaskedArray):
            return X
        return check_array(X, ensure_all_finite=False, ensure_min_samples=min_rows, estimator=self)

    def _new_rows(self, X: Any) -> Data:
        encoder, table = self.solution.encoder, self._table(X, min_rows=1)
        validate_data(self, table, reset=False, skip_check_array=True)
        data = encoder.read(table)
        # scikit-learn passes over names that are not text, such as years.
        if is_frame(table) and data.columns is not None and not table.columns.equals(data.columns):
            raise ValueError("the columns must be in the same order as they were in the fit")
        return data.unnamed()


def _weights(given: Any, n_rows: int) -> Floats:
    weights = check_array(given, dtype=float, ensure_2d=False, input_name="sample_weight")
    if weights.shape != (n_rows,) or (weights < 0).any():
        raise ValueError(f"sample_weight must hold a weight of zero or more for each of the {n_rows} rows")
    return weights
