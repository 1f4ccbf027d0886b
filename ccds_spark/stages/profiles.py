"""The part of build that learns the words' profiles, for `relations`.

Compounds are chosen from the summed counts. So their own evidence cannot be counted until then,
and takes one pass over the tokens.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from ccds_spark._util.arrays import Ints
from ccds_spark._util.arrow import to_numpy
from ccds_spark._util.batching import batched
from ccds_spark._util.threads import meanwhile
from ccds_spark.algebra.sparse import total
from ccds_spark.counting.text import Text, narrow
from ccds_spark.relations.compounds import MIN_COUNT, CompoundCounter, choose_compounds
from ccds_spark.relations.learning import learn_profiles
from ccds_spark.relations.observations import KINDS, Matrices, Numbering
from ccds_spark.stages.job import Job, shared
from ccds_spark.store import tokens
from ccds_spark.store.counts import Counts, summed
from ccds_spark.store.snapshot import File, Snapshot
from ccds_spark.store.vocabulary import Vocabulary

_BATCH_ROWS = 8_000_000
_MAX_TASKS = 64  # Each sends the driver up to some 100 MB.


def start_profiles(
    job: Job, snapshot: Snapshot, vocabulary: Vocabulary
) -> Callable[[], dict[str, pa.Table]]:
    """Do the executors' share, and return what is left for the driver: it gives the tables."""
    runs = summed(0, len(vocabulary) - 1, len(vocabulary), job.reader(snapshot, "compounds"))
    common = [np.stack(columns)[:, columns[-1] >= MIN_COUNT] for columns in runs]
    compounds = choose_compounds(list(np.hstack(common)), vocabulary)
    basis = Counts(job.root, snapshot).basis
    numbering = Numbering(vocabulary, compounds, basis)

    def of_table(table: str) -> csr_array:
        batches = job.reader(snapshot, table).batches(_BATCH_ROWS)
        return numbering.summed(table, (list(map(to_numpy, b.columns)) for b in batches))

    of_words = meanwhile(lambda: {table: of_table(table) for table in KINDS})
    counted: list[Matrices] = []
    if len(compounds.heads):
        window = job.settings.count.window
        counter = CompoundCounter(vocabulary, compounds, vocabulary.mask(basis), window)
        shares = shared(snapshot.files("tokens"), min(job.tasks.parallelism, _MAX_TASKS))
        count = partial(_count, job.root, counter, numbering)
        counted = job.tasks.map("build: compounds", count, shares)

    def learn() -> dict[str, pa.Table]:
        totals = of_words.result()
        for table in KINDS:
            totals[table] = total([totals[table], *(each.pop(table) for each in counted)])
        return learn_profiles(numbering.observations(totals))

    return learn


def _count(
    root: str, counter: CompoundCounter, numbering: Numbering, files: list[File]
) -> Matrices:
    def occurrences(sentences: pa.Table) -> dict[str, Ints]:
        text = Text(*tokens.read_words(sentences))
        return counter.rows(text, tokens.read_arcs(sentences, text.offsets))

    def size(found: dict[str, Ints]) -> int:
        return sum(rows.shape[1] for rows in found.values())

    chunks = (chunk for file in files for chunk in tokens.chunks(root, file, ["words", "arcs"]))
    totals = {table: numbering.summed(table, []) for table in KINDS}
    for found in batched(map(occurrences, chunks), _BATCH_ROWS, size):
        for table in KINDS:
            totals[table] += numbering.counted(table, list(np.hstack([f[table] for f in found])))
    for matrix in totals.values():  # They are sent to the driver.
        matrix.data = narrow(matrix.data)
    return totals
