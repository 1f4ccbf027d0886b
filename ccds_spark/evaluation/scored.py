"""Read and score a dataset's pairs. `Model` and the score job both come through here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.evaluation.recast import RecastOptions, recast
from ccds_spark.evaluation.recast_results import Recast
from ccds_spark.lexicon.interface import Lexicon
from ccds_spark.scoring.composed import Scores, score_phrases
from ccds_spark.scoring.selection import Scorer
from ccds_spark.syntax.phrases.tree import Clause, NounPhrase, spell

VERB_OBJECT_SHARE = 0.8
"""A set is a verb-object set if this share of its readable positives have that shape."""

SCHEMA = pa.schema(
    [
        ("dataset", pa.string()),
        ("row", pa.int64()),
        ("premise", pa.string()),
        ("hypothesis", pa.string()),
        ("model", pa.string()),
        ("measure", pa.string()),
        ("score", pa.float64()),
        ("reason", pa.string()),
        ("thin", pa.bool_()),
        ("label", pa.bool_()),
        ("rating", pa.float64()),
        ("premise_reading", pa.string()),
        ("hypothesis_reading", pa.string()),
    ]
)


class Scored(NamedTuple):
    """An entry for each pair: how its two sides were read, if they could be, and its scores."""

    readings: list[tuple[str, str] | tuple[None, None]]
    scores: dict[Scorer, Scores]


def score_dataset(
    lexicon: Lexicon, dataset: Dataset, scorers: Sequence[Scorer], settings: ScoreSettings
) -> Scored:
    pairs = dataset.read(lexicon)
    read = {row: pair for row, pair in enumerate(pairs) if not isinstance(pair, str)}
    unread = {row: pair for row, pair in enumerate(pairs) if isinstance(pair, str)}
    order, refused = np.argsort([*read, *unread]).tolist(), Scores.of(list(unread.values()))
    found = score_phrases(lexicon, list(read.values()), scorers, settings)
    scores = {scorer: Scores.joined([each, refused]).take(order) for scorer, each in found.items()}
    spelt = [(None, None) if isinstance(p, str) else (spell(p[0]), spell(p[1])) for p in pairs]
    return Scored(spelt, scores)


def recast_dataset(
    lexicon: Lexicon,
    dataset: Dataset,
    settings: ScoreSettings,
    options: RecastOptions | None = None,
) -> Recast | None:
    """The recast of a verb-object set's positives. Any other set has none."""
    if dataset.labels is None:
        return None
    clauses, others, misshapen = [], [], 0
    positives = dataset.take(np.flatnonzero(dataset.labels).tolist())
    rows = zip(positives.premises, positives.hypotheses, positives.read(lexicon), strict=True)
    for premise, hypothesis, pair in rows:
        match pair:
            case (Clause(None, _, NounPhrase()) as p, Clause(None, _, NounPhrase()) as h):
                clauses.append((p, h))
            case str(reason):
                others.append((premise, hypothesis, reason))
            case _:
                others.append((premise, hypothesis, "not read as two verb-object phrases"))
                misshapen += 1
    if len(clauses) < max(2, VERB_OBJECT_SHARE * (len(clauses) + misshapen)):
        return None
    found = recast(lexicon, clauses, settings, options)
    return replace(found, left_out=[*found.left_out, *others])


def reassemble(parts: Sequence[Scored], rows: Sequence[int]) -> Scored:
    """Put the results for some parts of a dataset, which had these rows, back in its order."""
    order = np.argsort(rows).tolist()
    readings = [reading for part in parts for reading in part.readings]
    scores = join_scores([part.scores for part in parts])
    return Scored([readings[i] for i in order], {s: each.take(order) for s, each in scores.items()})


def join_scores(parts: Sequence[dict[Scorer, Scores]]) -> dict[Scorer, Scores]:
    return {scorer: Scores.joined([part[scorer] for part in parts]) for scorer in parts[0]}


def score_table(dataset: Dataset, scored: Scored) -> pa.Table:
    """A row for each pair and scorer. The score is null exactly where there is a reason."""
    size = len(dataset)
    premises, hypotheses = zip(*scored.readings, strict=True)
    shared = {
        "dataset": pa.repeat(dataset.name, size),
        "row": np.arange(size),
        "premise": pa.array(dataset.premises),
        "hypothesis": pa.array(dataset.hypotheses),
        "label": pa.nulls(size) if dataset.labels is None else dataset.labels,
        "rating": pa.nulls(size) if dataset.ratings is None else dataset.ratings,
        "premise_reading": pa.array(premises),
        "hypothesis_reading": pa.array(hypotheses),
    }
    tables = []
    for (model, measure), (values, reasons, thin) in scored.scores.items():
        own = {
            "model": pa.repeat(model, size),
            "measure": pa.repeat(measure, size),
            "score": pa.array(values, mask=np.isnan(values)),
            "reason": reasons,
            "thin": thin,
        }
        tables.append(pa.table(shared | own, schema=SCHEMA))
    return pa.concat_tables(tables)
