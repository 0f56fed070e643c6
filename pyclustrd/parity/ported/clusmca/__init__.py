"""clustrd's clusmca."""

from pyclustrd.parity.engine.declaration import Function, declare
from pyclustrd.parity.engine.ties import CategoryTies
from pyclustrd.parity.ported.clusmca.audit import audit_clusmca
from pyclustrd.parity.ported.clusmca.comparer import compare_clusmca
from pyclustrd.parity.ported.clusmca.register import ENTRIES
from pyclustrd.parity.ported.reading import port_named

CLUSMCA = declare(
    Function(
        "clusmca",
        port_named("clusmca"),
        compare_clusmca,
        audit_clusmca,
        CategoryTies(
            chosen=("partition", "subspace", "criterion"),
            derived=("attcoord", "obscoord", "centroid", "size"),
            path=("partition",),
            echoes=("odata",),
        ),
        ENTRIES,
        takes_categories=lambda case: True,
    )
)
