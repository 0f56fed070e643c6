"""r_scripts/thesis.R, run as a user would, against `pyclustrd thesis` and the published tables."""

import subprocess

import numpy as np
import pandas as pd

from pyclustrd.core.resources import R_SCRIPTS
from pyclustrd.parity.r.locate import r_environment
from pyclustrd.thesis import published
from pyclustrd.thesis.analyses import analyse


def test_the_r_script_and_the_port_give_the_same_thesis(live_r, tmp_path):
    locate, out, log = tmp_path / "locate.R", tmp_path / "r tables", tmp_path / "log"
    locate.write_text("function() file.path(R.home('bin'), 'Rscript')")
    command = [live_r.call(locate, {}).unwrap(), R_SCRIPTS / "thesis.R", out]
    with log.open("w") as stream:
        run = subprocess.run(
            command, cwd=tmp_path, env=r_environment(), stdout=subprocess.DEVNULL, stderr=stream, timeout=240
        )
    assert run.returncode == 0, log.read_text()[-2000:]
    in_r = {path.stem: pd.read_csv(path, index_col=0) for path in out.iterdir()}

    ours = analyse()
    for number, check in ours.tables.items():
        theirs = published.check_table(number, in_r[f"table_{number}"])
        assert theirs.matches, f"Table {number}"
        np.testing.assert_allclose(check.recomputed, theirs.recomputed, rtol=0, atol=1e-8)
    assert ours.misplaced["recomputed"].to_dict() == in_r["misplaced"]["misplaced"].to_dict()
    fits = [ours.simulated["fkm"], ours.simulated["cdpca"]]
    fits += [ours.economies[name] for name in ("tandem", "fkm_published", "cdpca", "fkm_today")]
    np.testing.assert_allclose([fit.objective for fit in fits], in_r["objectives"]["objective"], rtol=1e-9)
