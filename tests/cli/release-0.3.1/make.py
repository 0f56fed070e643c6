"""Wrote the files beside it, when run in this folder with pyclustrd 0.3.1."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

from pyclustrd.cli import main


def wave(n_rows, seed):
    random = np.random.default_rng(seed)
    kind = random.integers(3, size=n_rows)
    table = pd.DataFrame(1 + 3 * np.eye(3)[kind] + random.integers(2, size=(n_rows, 3)), columns=list("abc"))
    table.iloc[1, 0], table.iloc[2, 1] = 9, 99
    table["region"] = np.array(["NA", "EU", "Süd"])[kind]
    return table.assign(age=random.integers(18, 80, n_rows)).rename(index="R{}".format).rename_axis("id")


wave(24, 1).to_csv("first.csv", sep=";", decimal=",", encoding="cp1252")
wave(6, 2).drop(columns="age").to_csv("later.csv")
wave(24, 1)[list("abc")].assign(partyId=[1, 2, 3] * 8).to_csv("party.csv")
pyreadstat.write_sav(wave(24, 1)[3:], "first.sav")
CODES = "--encoding cp1252 --exclude age --categorical region --missing-codes 9,none --missing-codes age=-1"
for folder, line in {
    "drop": f"fit first.csv {CODES} --missing-codes region=none --missing drop --seed 1 --like-r -m mixedrkm",
    "scored": "predict drop later.csv",
    "tuned": "tune first.sav -k 2:4 --seed 1 --like-r --starts 3",
    "party": "fit party.csv --missing-codes none --seed 1 --like-r --starts 3",
}.items():
    assert main(shlex.split(f"{line} --out {folder} --no-plots")) == 0
    record = json.loads(Path(folder, "record.json").read_bytes())
    record["file"] = Path(record["file"]).name
    record["task"] |= {"folder": "drop"} if folder == "scored" else {}
    Path(folder, "record.json").write_text(json.dumps(record) + "\n")
    for path in Path(folder).iterdir():
        if path.name != "record.json" and (folder, path.name) != ("drop", "model.json"):
            path.unlink()
