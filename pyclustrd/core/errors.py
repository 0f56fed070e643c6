"""The errors that a caller acts on. Their fields say what went wrong, so that none need read their words."""

from typing import Any


class BadArgument(ValueError):
    """An argument that cannot be used. The command line tells the same `complaint` of its own option."""

    def __init__(self, name: str, complaint: str, value: Any = None) -> None:
        super().__init__(name, complaint, value)
        self.name, self.complaint, self.value = name, complaint, value

    def __str__(self) -> str:
        return f"{self.name if self.value is None else f'{self.name}={self.value!r}'} {self.complaint}"


class CategoricalColumn(ValueError):
    """A method that takes only numbers was given categories. `column` is as `Data.column_name` gives it."""

    def __init__(self, column: str) -> None:
        super().__init__(column)
        self.column = column

    def __str__(self) -> str:
        return (
            f"{self.column} is categorical, and this method takes only numbers: remove or convert it, "
            "or use cluspcamix, clusmca or ReducedKMeans"
        )


class TableError(ValueError):
    """A file that is wrong or ambiguous. `options` are those of its layout that may settle the doubt."""

    def __init__(self, fault: str, *options: str, source: str = "") -> None:
        super().__init__(f"{source}: {fault}" if source else fault)
        self.fault, self.options = fault, options
