"""A dataset's pairs, read once, and then scored or recast."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Ints
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import Reason
from ccds_spark.evaluation.recast import RecastOptions, recast
from ccds_spark.evaluation.recast_results import Recast
from ccds_spark.model import Model
from ccds_spark.scoring.interface import Reading, Scorer, ScorerInfo
from ccds_spark.scoring.scores import Scores, read_pairs, score_pairs
from ccds_spark.syntax.phrases.tree import Clause, NounPhrase

VERB_OBJECT_SHARE = 0.8
"""A set is a verb-object set if this share of its readable positives have that shape."""


class Scored(NamedTuple):
    """How each pair of a dataset was read, or why it could not be; and each scorer's scores."""

    readings: list[Reading]
    scores: dict[ScorerInfo, Scores]
    relations: Mapping[ScorerInfo, np.ndarray]  # from the scorers that name them

    @classmethod
    def joined(cls, parts: Sequence["Scored"]) -> "Scored":
        scores = {info: Scores.joined(p.scores[info] for p in parts) for info in parts[0].scores}
        relations = {i: np.concatenate([p.relations[i] for p in parts]) for i in parts[0].relations}
        return cls([reading for part in parts for reading in part.readings], scores, relations)

    def take(self, rows: Ints) -> "Scored":
        scores = {info: each.take(rows) for info, each in self.scores.items()}
        relations = {info: each[rows] for info, each in self.relations.items()}
        readings = [self.readings[row] for row in rows.tolist()] if self.readings else []
        return Scored(readings, scores, relations)

    def named(self, variant: str) -> "Scored":
        """The same, with each scorer marked as one store's or setting's."""
        scores = {in_variant(i, variant): each for i, each in self.scores.items()}
        relations = {in_variant(i, variant): each for i, each in self.relations.items()}
        return Scored(self.readings, scores, relations)

    def beside(self, other: "Scored") -> "Scored":
        """These readings, with the scorers of both."""
        relations = {**self.relations, **other.relations}
        return Scored(self.readings, self.scores | other.scores, relations)


def in_variant(info: ScorerInfo, variant: str) -> ScorerInfo:
    """A baseline runs once, and so belongs to no variant."""
    return info if info.role == "baseline" else info._replace(variant=variant)


def score_dataset(words: WordMeanings, dataset: Dataset, scorers: Sequence[Scorer] = ()) -> Scored:
    pairs = read_pairs(words, dataset.texts())
    return Scored([pair.reading for pair in pairs], score_pairs(scorers, pairs, words), {})


def with_relations(model: Model, dataset: Dataset, scored: Scored) -> Scored:
    """Add the relation that the default scorer sees in each pair, if the dataset has relations."""
    info = next((info for info in scored.scores if info.role == "default"), None)
    if dataset.relations is None or info is None:
        return scored
    texts = list(dataset.texts())
    found = np.full(len(texts), None, object)
    for shape in {shape for _, _, shape in texts}:
        rows = [row for row, text in enumerate(texts) if text[2] == shape]
        found[rows] = model.relate_pairs([texts[row][:2] for row in rows], shape)
    return scored._replace(relations={info: found})


def recast_dataset(
    words: WordMeanings,
    dataset: Dataset,
    readings: Sequence[Reading],
    options: RecastOptions | None = None,
) -> Recast | None:
    """The recast of a verb-object set's positives. Any other set has none."""
    if dataset.labels is None:
        return None
    clauses, others, misshapen = [], [], 0
    for row in np.flatnonzero(dataset.labels).tolist():
        texts = dataset.premises[row], dataset.hypotheses[row]
        match readings[row]:
            case (Clause(None, _, NounPhrase()) as p, Clause(None, _, NounPhrase()) as h):
                clauses.append((p, h))
            case Reason() as reason:
                others.append((*texts, str(reason)))
            case _:
                others.append((*texts, "not read as two verb-object phrases"))
                misshapen += 1
    if len(clauses) < max(2, VERB_OBJECT_SHARE * (len(clauses) + misshapen)):
        return None
    found = recast(words.lexicon, clauses, words.settings, options)
    return replace(found, left_out=[*found.left_out, *others])
