"""taxonomy: a built store to the is-a graph of its nouns and compounds."""

import math
import time
from functools import partial
from pathlib import PurePath

import numpy as np
import pyarrow as pa

from ccds_spark._util import files
from ccds_spark._util.arrays import Ints
from ccds_spark._util.csv import to_csv
from ccds_spark.answers.suggestions import suggesting
from ccds_spark.errors import Cause, CcdsError, Unscorable
from ccds_spark.export import write_parquet
from ccds_spark.model import Model
from ccds_spark.spark.progress import log
from ccds_spark.spark.tasks import InProcess, Tasks
from ccds_spark.stages.score import Runner, warm
from ccds_spark.syntax.words import split
from ccds_spark.taxonomy import graph
from ccds_spark.taxonomy.edges import MIN_COUNT, PREDICTION, Edges, Nouns, classify, find_edges

SMALL_NOUNS = 30_000
"""A store with fewer nouns is not worth starting Spark for."""

TASK_PAIRS = 20_000

SCHEMA = pa.schema(
    [
        ("word", pa.string()),
        ("hypernym", pa.string()),
        ("score", pa.float64()),
        ("implied", pa.bool_()),
        ("evidence", pa.string()),
    ]
)


def taxonomy(
    tasks: Tasks, model: Model, out: files.Location | None, root: str | None, min_score: float
) -> pa.Table:
    """The edges from the best down, which are also written to `out`, if it is given."""
    started = time.monotonic()
    if not 0 <= min_score <= 1:
        raise CcdsError(f"--min-score must be from 0 to 1, not {min_score}")
    if out is not None:
        files.check_out(out, ".parquet", ".csv")
    nouns = Nouns(model.lexicon.profiles)
    root = None if root is None else read_root(model, root)
    runner = tasks if tasks.chosen or nouns.mask.sum() > SMALL_NOUNS else InProcess()
    table = ordered(find_edges(nouns, partial(classify_pairs, runner, model)), root, min_score)
    if out is not None and PurePath(out).suffix.lower() == ".csv":
        with files.create(out) as stream:
            stream.write(to_csv(table))
    elif out is not None:
        write_parquet(model, [table], out)
    log.info("taxonomy: %s edges; %.0f s", f"{len(table):,}", time.monotonic() - started)
    return table


def read_root(model: Model, text: str) -> str:
    """The noun that some text stands for, even if it is more often a verb, as "fish" may be."""
    if not text.strip():
        raise CcdsError("the root is empty; give a noun, such as animal")
    profiles = model.lexicon.profiles
    lemmas = (split(each)[0].lower().split() for each in (model.read_word(text), text))
    words = ["_".join(parts) + "/NOUN" for parts in lemmas]
    for word in words:
        if profiles.find(word) is not None and profiles.frequency(word) >= MIN_COUNT:
            return word
    if seen := profiles.frequency(words[0]):
        purpose = "a taxonomy"
        raise Unscorable(Cause.TOO_RARE, word=words[0], purpose=purpose, seen=seen, least=MIN_COUNT)
    with suggesting(model.lexicon):
        raise Unscorable(Cause.NOT_IN_CORPUS, word=words[0])


def classify_pairs(runner: Runner, model: Model, x: Ints, y: Ints) -> np.ndarray:
    if not len(x):
        return np.empty(0, PREDICTION)
    waves = math.ceil(len(x) / (runner.parallelism * TASK_PAIRS))
    work = np.array_split(np.stack([x, y]), min(len(x), waves * runner.parallelism), axis=1)
    run = partial(_classify, model, isinstance(runner, Tasks))
    return np.concatenate(runner.map(f"taxonomy: classifying {len(x):,} pairs", run, work))


def ordered(found: Edges, root: str | None, min_score: float) -> pa.Table:
    """The good edges, less those that close a cycle or lie outside the root's branch."""
    good = np.flatnonzero(found.scores >= min_score)
    words, hypernyms = (found.nouns.profiles.spell(side[good]) for side in (found.x, found.y))
    every = map(graph.Edge, words, hypernyms, found.scores[good].tolist())
    row_of = dict(zip(every, good.tolist(), strict=True))
    edges = graph.acyclic(list(row_of))
    if root is not None:
        edges = graph.branch(edges, root, min_score)
    columns = {name: [getattr(edge, name) for edge in edges] for name in graph.Edge._fields}
    evidence = list(found.evidence(np.array([row_of[edge] for edge in edges], int)))
    return pa.table(columns | {"implied": graph.implied(edges), "evidence": evidence}, SCHEMA)


def _classify(model: Model, on_executor: bool, pairs: Ints) -> np.ndarray:
    return classify((warm(model) if on_executor else model).meanings().relations, *pairs)
