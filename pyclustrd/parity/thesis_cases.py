"""The cases that `pyclustrd parity` runs: the thesis's own calls, and each method on its data sets."""

from __future__ import annotations

from pathlib import Path

from pyclustrd import datasets
from pyclustrd.core.resources import FIXTURES
from pyclustrd.parity.ported import Case

RECORDINGS = FIXTURES / "recordings" / "thesis"


def thesis_cases() -> list[Case]:
    economies, simulated = datasets.economies(), datasets.simulated()
    printed, stream = datasets.simulated(as_printed=True), datasets.simulated_stream()
    classes = datasets.simulated_classes()
    small, large = {"nclus": 3, "ndim": 2}, {"nclus": 7, "ndim": 4}
    raw_fkm = {**small, "method": "FKM", "center": False, "scale": False}
    cdpca = {"class_": classes, "P": 3, "Q": 2, "maxit": 100, "r": 30}
    return [
        Case("simulated-rkm", "cluspca", simulated, {**small, "method": "RKM"}, stream),
        Case("simulated-fkm-table-2", "cluspca", simulated, raw_fkm, stream),
        Case("simulated-cdpca-table-3", "CDpca", simulated, cdpca, stream),
        Case("as-printed-rkm", "cluspca", printed, {**small, "method": "RKM"}, 27),
        Case("as-printed-fkm", "cluspca", printed, raw_fkm, 27),
        Case("as-printed-cdpca", "CDpca", printed, cdpca, 27),
        Case("economies-rkm", "cluspca", economies, {**large, "method": "RKM"}, 2101),
        Case("economies-fkm-table-7b", "cluspca", economies, {**large, "method": "FKM"}, 2101),
        Case("economies-cdpca-table-7c", "CDpca", economies, {"P": 7, "Q": 4, "maxit": 1000, "r": 30}, 2101),
        Case("economies-prcomp-table-6", "prcomp", economies, {"scale": True}),
        Case("economies-tandem-table-7a", "tandem", economies, {"nclus": 7, "ndim": 4}, 2101),
    ]


def recording_of(case: Case) -> Path:
    return RECORDINGS / f"{case.name}.json"
