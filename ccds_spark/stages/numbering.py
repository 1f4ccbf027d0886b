"""The `words` table. A word keeps its id for the life of the store."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Ints
from ccds_spark._util.arrow import to_numpy
from ccds_spark.stages.job import Job
from ccds_spark.store.reading import TableReader
from ccds_spark.store.snapshot import File, Snapshot
from ccds_spark.store.writing import write_table

_BATCH_ROWS = 4_000_000


def number(job: Job, snapshot: Snapshot, task_words: Sequence[File]) -> tuple[File, int]:
    """Write the table for a snapshot's text and the tasks' new text. Also count their tokens."""
    old = job.reader(snapshot, "words").all()
    frequencies = job.frequencies(snapshot.files("frequencies"), len(old))

    met = _totals(TableReader(job.root, "task_words", task_words))
    known = pc.index_in(met["word"], old["word"].combine_chunks())
    again = met.filter(known.is_valid())
    frequencies[to_numpy(old["id"].take(known.drop_null()))] += to_numpy(again["count"])
    # Common words get small ids, which makes every other table smaller.
    new = met.filter(known.is_null()).sort_by("word")
    ids = np.empty(len(new), np.int32)
    ids[np.argsort(-to_numpy(new["count"]), kind="stable")] = len(old) + np.arange(len(new))

    table = pa.table([new["word"], ids, new["count"]], schema=old.schema)
    if len(old):
        updated = frequencies[to_numpy(old["id"])]
        old = pa.table([old["word"], old["id"], updated], schema=old.schema)
        table = pa.concat_tables([old, table]).sort_by("word")
    return write_table(job.root, "words", table.columns), int(to_numpy(table["frequency"]).sum())


def look_up(root: str, words: File, spellings: pa.ChunkedArray) -> Ints:
    """The id of each spelling. The whole vocabulary is never in memory."""
    encoded = spellings.combine_chunks().dictionary_encode()
    ids = np.zeros(len(encoded.dictionary), np.int32)
    for rows in TableReader(root, "words", [words]).batches(_BATCH_ROWS, ["word", "id"]):
        at = pc.index_in(rows["word"], encoded.dictionary)
        ids[to_numpy(at.drop_null())] = to_numpy(rows["id"].filter(at.is_valid()))
    return ids[to_numpy(encoded.indices)]


def _totals(task_words: TableReader) -> pa.Table:
    """Each word's total, summed as the lists stream by, so that memory follows the vocabulary."""
    totals = task_words.schema.empty_table()
    for rows in task_words.batches(_BATCH_ROWS):
        sums = pa.concat_tables([totals, rows]).group_by("word").aggregate([("count", "sum")])
        totals = pa.table([sums["word"], sums["count_sum"]], schema=task_words.schema)
    return totals
