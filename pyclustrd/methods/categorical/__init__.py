"""The methods of `clusmca`, for which every column is categorical."""

from pyclustrd.fitting.declaration import SMART_START, Method, Option
from pyclustrd.methods import declare

ALPHAK = Option("alphak", float, "The weight of the variables against the clusters, above 0 and up to 1.")

for _name, _spec, _options in [
    ("clusCA", "ClusCASpec", ()),
    ("iFCB", "IfcbSpec", ()),
    ("MCAk", "McakSpec", (ALPHAK,)),
]:
    declare(
        Method(
            _name,
            spec=f"{__name__}.spec:{_spec}",
            options=_options,
            function=f"{__name__}.function:clusmca",
            spelling={"smart_start": "smartStart"},
            r_options=(SMART_START,),
            package="clustrd",
            arguments={"method": _name},
            reader="pyclustrd.core.inputs:check_categorical",
            tables=("category_coordinates",),
        )
    )
