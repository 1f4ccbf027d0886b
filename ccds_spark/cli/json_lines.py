"""Talk to another program: pairs come in, and answers and refusals go out, a line each."""

import json
from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from ccds_spark.errors import CcdsError, Unscorable


class _Question(msgspec.Struct):
    premise: str
    hypothesis: str
    id: Any = None


def refusal(error: Exception | str) -> dict[str, Any]:
    """`cause` is there if the store is sound, and it is the text that has no answer."""
    cause = {"cause": error.reason.cause.name.lower()} if isinstance(error, Unscorable) else {}
    return {"error": str(error), **cause}


def answer_each(lines: Iterable[bytes], ask: Callable[[str, str], dict[str, Any]]) -> None:
    """Every line that is not blank gets a line in return, before the next is read."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        found: dict[str, Any] = {"line": number}
        try:
            question = _read(line)
        except CcdsError as error:
            found |= {"error": f"standard input, line {number}: {error}", "cause": "bad_line"}
        else:
            found |= {} if question.id is None else {"id": question.id}
            try:
                found |= ask(question.premise, question.hypothesis)
            except Unscorable as error:
                found |= refusal(error)
        print(json.dumps(found), flush=True)


def _read(line: bytes) -> _Question:
    try:
        text = line.decode("utf-8-sig").rstrip("\r\n")
        if text.lstrip().startswith("{"):
            return msgspec.json.decode(text, type=_Question)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise CcdsError(str(error)) from None
    if text.count("\t") != 1:
        raise CcdsError('expected {"premise": ..., "hypothesis": ...}, or two texts and one tab')
    return _Question(*text.split("\t"))
