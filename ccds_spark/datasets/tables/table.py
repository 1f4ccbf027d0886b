"""A file's rows, under named columns. Nothing here knows what a cell means."""

from dataclasses import dataclass

from ccds_spark.errors import CcdsError


def problem(location: str, line: int, cause: str) -> CcdsError:
    return CcdsError(f"{location}, line {line}: {cause}")


def quote(cell: str) -> str:
    """A cell as an error message shows it: on one line, and short."""
    return repr(cell if len(cell) <= 40 else cell[:40] + "…")


@dataclass(frozen=True)
class Table:
    location: str
    names: list[str]  # normalised
    header_line: int
    rows: list[list[str]]  # each as long as `names`
    lines: list[int]  # where each row starts in the file

    def find(self, choices: tuple[str, ...]) -> str | None:
        """The first of some names that a column has."""
        return next((name for name in choices if name in self.names), None)

    def column(self, name: str) -> list[str]:
        if self.names.count(name) > 1:
            raise self.header_problem(f"more than one column is named {name}")
        index = self.names.index(name)
        return [row[index].strip() for row in self.rows]

    def problem(self, row: int, cause: str) -> CcdsError:
        return problem(self.location, self.lines[row], cause)

    def header_problem(self, cause: str) -> CcdsError:
        return problem(self.location, self.header_line, cause)
