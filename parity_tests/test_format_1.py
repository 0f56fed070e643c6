"""What version 0.1.0 stored, in format_1/, opens as it is. Never write those files again."""

from dataclasses import replace
from pathlib import Path

import pytest

from pyclustrd import CDPCA, FactorialKMeans, ReducedKMeans, RRandom, TandemKMeans
from pyclustrd.parity import Mode, Verdict, check
from pyclustrd.parity.engine.baselines import check_baseline
from pyclustrd.parity.ported.estimators import estimator_case

from .examples import ECO, IDENTICAL, KNOWN, SMALL, call
from .test_damage import damages, damaging

FOLDER = Path(__file__).with_name("format_1")
BASELINES = {
    **{name: case for name, case in IDENTICAL.items() if (FOLDER / f"baseline-{name}.json").exists()},
    **{
        type(model).__name__: estimator_case("old", model, SMALL)
        for model in (
            ReducedKMeans(3, 2, random_state=0),
            CDPCA(3, 2, random_state=0),
            TandemKMeans(3, random_state=0),
        )
    },
}


TIES = {
    "cdpca": call("CDpca", ECO, 14, P=2, Q=2, r=1),
    "global": call("global_bootclus", ECO, RRandom(2), nclusrange=6, scale=False, nboot=3, nstart=3),
}
RECORDED = KNOWN | {"empty-component": call("CDpca", ECO, P=2, Q=10, r=1)}


@pytest.mark.parametrize("name", TIES)
def test_a_tie_opens_and_fails_until_r_vouches_for_it(name):
    outcome = check(TIES[name], FOLDER / f"tie-{name}.json", mode=Mode.RECORDED)
    assert outcome.comparison.failures and not outcome.passed
    assert "run pytest --record-r" in outcome.explain()


@pytest.mark.parametrize("path", sorted(FOLDER.glob("known-*")), ids=lambda path: path.stem)
def test_a_recording_passes_on_what_it_holds_and_no_damage_does(path):
    case = RECORDED[name := path.stem.removeprefix("known-")]
    outcome = check(case, path, mode=Mode.RECORDED)
    assert outcome.title == f"known difference ({name})", outcome.explain()
    assert outcome.could_check_more == outcome.differences[0].mended
    names = [] if outcome.ours is None else [name for name, _ in damages(outcome.ours)]
    if outcome.theirs.error is not None:  # these need R's result, and the recording holds only its error
        names = [name for name in names if name not in ("index1 shuffled", "index2 shuffled")]
    assert [name for name in names if check(damaging(case, name), path, mode=Mode.RECORDED).passed] == []


@pytest.mark.parametrize("name", BASELINES)
def test_a_baseline_passes(name):
    outcome = check_baseline(BASELINES[name], FOLDER / f"baseline-{name}.json")
    assert outcome.verdict is Verdict.IDENTICAL, outcome.explain()


def test_a_baseline_of_a_worse_optimum_says_that_the_new_fit_is_better():
    model = FactorialKMeans(7, 4, n_init=1, random_state=0)
    case = estimator_case("old", model, ECO)
    searching = estimator_case("new", model.set_params(n_init="auto"), ECO)
    better = replace(case, function=replace(case.definition, port=lambda data, **_: searching.run_port()))
    outcome = check_baseline(better, FOLDER / "baseline-weak.json")
    assert not outcome.passed
    assert "the new fit is better than the baseline: its objective is 3.8639" in outcome.reason
    assert f"against {outcome.theirs.value['objective']:.12g}" in outcome.reason
