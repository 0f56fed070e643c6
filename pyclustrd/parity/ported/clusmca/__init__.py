"""clustrd's clusmca."""

from pyclustrd.parity.engine.declaration import Function, Ties, declare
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
        Ties(echoes=("odata",), all_categories=lambda case: True),
        ENTRIES,
        takes_categories=lambda case: True,
    )
)
