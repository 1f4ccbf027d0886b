"""search: a file of claims to a file of hits."""

import json
import os
from collections.abc import Sequence
from functools import partial
from pathlib import PurePath
from typing import Any

import pyarrow as pa

from ccds_spark._util import files
from ccds_spark._util.csv import to_csv
from ccds_spark.answers.hits import Hits
from ccds_spark.datasets.tables.opening import read_column, read_text
from ccds_spark.errors import CcdsError, Unscorable
from ccds_spark.export import write_parquet
from ccds_spark.model import Model
from ccds_spark.spark.tasks import Tasks

TASK_CLAIMS = 100
"""The most claims in a task. Each task reads the store's word profiles afresh."""

_TABLE_ENDINGS = {".csv", ".tsv", ".jsonl", ".ndjson", ".json"}
_COLUMNS = ("claim", "claims", "hypothesis", "text")
_SCHEMA = pa.schema(
    {
        "claim": pa.string(), "label": pa.string(), "score": pa.float64(), "text": pa.string(),
        "source": pa.string(), "document": pa.string(), "proof": pa.string(),
        "stopped_early": pa.bool_(), "notes": pa.string(),
    }
)  # fmt: skip


def read_claims(location: files.Location, encoding: str) -> list[str]:
    """A claim on each line; or, if the file's name says that it is a table, in a column."""
    if _TABLE_ENDINGS.isdisjoint(PurePath(str(location).lower()).suffixes):
        lines = read_text(location, encoding).split("\n")
    else:
        lines = read_column(location, encoding, _COLUMNS)
    if not (claims := [line.strip() for line in lines if line.strip()]):
        raise CcdsError(f"{os.fspath(location)}: there is no claim in it")
    return claims


def check_out(out: files.Location, claims: files.Location) -> None:
    if files.within([out], [claims]):
        raise CcdsError(f"{os.fspath(out)} has the claims; give the hits a file of their own")
    files.check_out(out, ".parquet", ".csv", ".jsonl")


def search(tasks: Tasks, model: Model, claims: Sequence[str], **options: Any) -> list[Hits]:
    """Each claim's hits. A claim that is refused has none, and the reason as its note."""
    distinct = list(dict.fromkeys(claims))
    count = max(-(-len(distinct) // TASK_CLAIMS), min(tasks.parallelism, len(distinct)))
    work = [distinct[i::count] for i in range(count)]
    found = tasks.map("search", partial(_search, model, options), work)
    by_claim = {hits.claim: hits for each in found for hits in each}
    return [by_claim[claim] for claim in claims]


def _search(model: Model, options: dict[str, Any], claims: list[str]) -> list[Hits]:
    found = []
    for claim in claims:
        try:
            found.append(model.search(claim, **options))
        except Unscorable as refusal:
            found.append(Hits(claim, (), 0, False, (str(refusal),)))
    return found


def write_hits(model: Model, found: Sequence[Hits], out: files.Location) -> None:
    """JSON Lines has a line for each claim, and a table a row for each hit."""
    if _ending(out) == ".jsonl":
        with files.create(out) as stream:
            for hits in found:
                stream.write(f"{json.dumps(hits.to_dict() | model.provenance)}\n".encode())
        return
    table = pa.Table.from_pylist([row for hits in found for row in _rows(hits)], _SCHEMA)
    if _ending(out) == ".parquet":
        write_parquet(model, [table], out)
    else:
        with files.create(out) as stream:
            stream.write(to_csv(table))


def _rows(hits: Hits) -> list[dict[str, Any]]:
    """A claim with no hits has one row, so that it is not lost."""
    own = {"claim": hits.claim, "stopped_early": hits.stopped_early, "notes": "; ".join(hits.notes)}
    rows = [own | vars(hit) | {"proof": "; ".join(map(str, hit.proof))} for hit in hits]
    return rows or [own]


def _ending(out: files.Location) -> str:
    return PurePath(out).suffix.lower()
