"""How the experiments write a figure in a table."""

from collections.abc import Iterable

from ccds_spark.report.wording import UNDEFINED

UNAVAILABLE = "n/a"
NO_EVIDENCE = "no evidence"


def figure(value: float | None, form: str = ".2f", missing: str = UNDEFINED) -> str:
    return missing if value is None else format(value, form)


def beside(ours: str, papers: Iterable[float | None]) -> str:
    """Our figure, with the paper's in parentheses if it has any.

    >>> beside("0.50", [0.82, None]), beside("0.50", [])
    ('0.50 (0.82, n/a)', '0.50')
    """
    theirs = ", ".join(figure(value, missing=UNAVAILABLE) for value in papers)
    return f"{ours} ({theirs})" if theirs else ours
