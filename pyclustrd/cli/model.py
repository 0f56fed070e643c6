"""The options that choose a method, and the fitter that they stand for."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import pyclustrd
from pyclustrd.cli.options import Seed

if TYPE_CHECKING:
    from pyclustrd.fitters import Fitter

_ESTIMATORS = {
    "rkm": "ReducedKMeans",
    "fkm": "FactorialKMeans",
    "cdpca": "CDPCA",
    "tandem": "TandemKMeans",
    "hierarchical": "TandemHierarchical",
}
_LARGEST_SEED = 2**31 - 1  # as in R
_STARTS_IN_R = {"rkm": 100, "fkm": 100, "cdpca": 30, "tandem": 1}
# An option that its method would ignore is refused.
_APPLIES_TO = {
    "alpha": ["rkm"],
    "rotation": ["rkm", "fkm"],
    "center": ["rkm", "fkm", "tandem", "hierarchical"],
    "scale": ["rkm", "fkm", "tandem", "hierarchical"],
    "linkage": ["hierarchical"],
    "metric": ["hierarchical"],
    "starts": list(_STARTS_IN_R),
    "like_r": list(_STARTS_IN_R),
}


@dataclass(frozen=True)
class Model:
    method: Annotated[
        str, Option("--method", "-m", metavar="NAME", help="rkm, fkm, cdpca, tandem or hierarchical.")
    ] = "rkm"
    seed: Seed = None
    like_r: Annotated[
        bool, Option("--like-r", help="Give R's fit for the seed, in place of the search for the best one.")
    ] = False
    starts: Annotated[
        int | None, Option(metavar="N", min=1, help="Random starts. [default: automatic, or R's]")
    ] = None
    center: Annotated[bool, Option(help="Subtract each column's mean.")] = True
    scale: Annotated[bool, Option(help="Give each column the same spread.")] = True
    alpha: Annotated[
        float | None, Option(metavar="X", help="For rkm: from 0 (fkm) through 0.5 (rkm) to 1 (tandem).")
    ] = None
    rotation: Annotated[
        str | None, Option(metavar="NAME", help="For rkm and fkm with --like-r: varimax or promax.")
    ] = None
    linkage: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="For hierarchical: average (the default), single, complete, centroid or ward.",
        ),
    ] = None
    metric: Annotated[
        str | None, Option(metavar="NAME", help="For hierarchical: euclidean (the default) or mahalanobis.")
    ] = None

    def settled(self) -> "Model":
        """These options, checked, and with a seed for the record to keep."""
        from secrets import randbelow

        from pyclustrd.core.inputs import check_choice, check_count
        from pyclustrd.methods.unported import refuse_unported

        refuse_unported(self.method)
        method = check_choice("--method", self.method, list(_ESTIMATORS))
        for name, methods in _APPLIES_TO.items():
            value = getattr(self, name)
            if value is not getattr(Model, name) and method not in methods:
                option = "--" + "no-" * (value is False) + name.replace("_", "-")
                raise ValueError(f"{option} applies to {', '.join(methods)}, not to {method}")
        if self.rotation and not self.like_r:
            raise ValueError("--rotation needs --like-r")
        seed = randbelow(_LARGEST_SEED) if self.seed is None else self.seed
        return replace(self, method=method, seed=check_count("--seed", seed, -_LARGEST_SEED, _LARGEST_SEED))

    def fitter(self, n_jobs: int | None, **more: Any) -> "Fitter":
        """`more` are further parameters of the estimator."""
        if self.like_r:
            from pyclustrd.methods.by_name import method_fitter

            starts = self.starts or _STARTS_IN_R[self.method]
            options = _given(alpha=self.alpha, rotation=self.rotation)
            return method_fitter(self.method, self.center, self.scale, starts, **options)

        from pyclustrd.fitters import estimator_fitter

        options = _given(alpha=self.alpha, n_init=self.starts, linkage=self.linkage, metric=self.metric)
        estimator = getattr(pyclustrd, _ESTIMATORS[self.method])(**options, **_given(**more))
        shared = {"center": self.center, "scale": self.scale, "n_jobs": n_jobs}
        estimator.set_params(**{name: shared[name] for name in shared.keys() & estimator.get_params()})
        return partial(_numbered_from_one, estimator_fitter(estimator))


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _numbered_from_one(fitter: "Fitter", *arguments: Any) -> Any:
    """The command line numbers clusters alike with and without --like-r."""
    estimator = fitter(*arguments)
    estimator.solution_ = replace(estimator.solution_, first_label=1)
    return estimator
