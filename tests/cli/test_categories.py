"""Categories on the command line, from the fit to the next wave."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pyclustrd

FIT = "fit data.csv -k 3 -d 2 --seed 1 --starts 2"


@pytest.fixture
def data(run):
    random = np.random.default_rng(1)
    kind = random.choice(3, 90, p=[0.5, 0.3, 0.2])

    def answers(levels):
        return np.array(levels)[np.where(random.random(90) < 0.85, kind, random.choice(3, 90))]

    columns = {
        "brand": answers(["Zest", "Acme", "Best"]),
        "zone": answers([3, 1, 2]),
        "stars": answers([5, 1, 3]),
    }
    table = pd.DataFrame(columns, pd.Index([f"R{row}" for row in range(90)], name="name"))
    table.to_csv("data.csv")
    return table


@pytest.mark.parametrize(
    ("options", "variables", "categories"),
    [
        ("-m rkm", "zone stars", ""),
        ("-m rkm --categorical brand,zone", "brand zone stars", "brand zone"),
        ("-m fkm --categorical zone", "zone stars", "zone"),
        ("-m mixedRKM", "brand zone stars", "brand"),
        ("-m mixedfkm --categorical zone --columns stars,brand", "stars brand zone", "brand zone"),
        *((f"-m {name}", "brand zone stars", "brand zone stars") for name in ("clusca", "ifcb", "MCAk")),
    ],
)
def test_each_method_gets_its_kinds_of_column_and_scores_them_again(
    run, data, options, variables, categories
):
    record = json.loads(run(f"{FIT} {options} --out o --no-plots --json").out)
    assert (record["variables"], list(record["levels"])) == (variables.split(), categories.split())
    data.iloc[::-1, ::-1].to_csv("later.csv")
    scored = json.loads(run("predict o later.csv --json").out)
    assert scored["labels"] == record["labels"][::-1]

    model = pyclustrd.load("o/model.json")
    coded = model.encoder.encode(model.encoder.read(data).values)
    means = pd.DataFrame(coded).groupby(np.array(record["labels"])).mean().to_numpy()
    distances = np.linalg.norm(coded[:, None] - means, axis=2).min(axis=1)
    assert model.reach.limit == pytest.approx(distances.max())
    assert scored["far_rows"] == 0


@pytest.mark.parametrize(("method", "function"), [("iFCB", "clusmca"), ("mixedRKM", "cluspcamix")])
def test_like_r_is_the_r_named_function(run, data, method, function):
    fit = getattr(pyclustrd, function)(data, 3, 2, method=method, nstart=2, seed=1)
    assert json.loads(run(f"{FIT} -m {method} --like-r --json").out)["labels"] == fit.cluster.tolist()


def test_gaps_get_the_commonest_category_and_a_new_one_is_asked_about(run, data):
    data.assign(brand=data.brand.mask(data.index == "R3")).to_csv("data.csv")
    assert "1 in brand with Zest" in run(f"{FIT} -m clusca --missing impute --out o --no-plots").out
    assert "brand = Zest" in Path("o/report.html").read_text("utf-8")
    shares = pd.read_csv("o/means.csv", index_col=0).filter(like="brand = ")
    assert shares.sum(axis=1).tolist() == pytest.approx([1, 1, 1])
    Path("later.csv").write_text("name,brand,zone,stars\nA,Nova,1,\nB,zest,1,5.0\n")
    assert "has 'Nova' in 1 row, which the fit never saw" in run("predict o later.csv", code=2).err
    run("predict o later.csv --missing-codes brand=Nova --out p")
    scores = pd.read_csv("p/clusters.csv")[["Dim.1", "Dim.2"]].to_numpy()
    loaded = pyclustrd.load("o/model.json").transform(
        {"brand": [None, "Zest"], "zone": 1, "stars": [np.nan, 5]}
    )
    np.testing.assert_allclose([scores[0], *loaded.to_numpy()], [scores[1]] * 3)


def test_repeat_notices_another_category(run, data):
    run(f"{FIT} -m clusca --out o --no-plots")
    data.assign(brand=np.roll(data.brand, 1)).to_csv("data.csv")
    assert "now read differently" in run("repeat o", code=2).err


@pytest.mark.parametrize("options", ["-m cdpca", "--like-r"])
def test_a_method_for_numbers_names_one_that_takes_categories(run, data, options):
    assert "give --method mixedrkm" in run(f"{FIT} {options} --categorical brand", code=2).err
