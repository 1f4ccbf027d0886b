"""The default scorer. `inference` does its reasoning, and `relations` knows its words."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Self

from ccds_spark._util.memory import collector_paused
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.errors import Cause, Reason
from ccds_spark.inference.proofs import THRESHOLD, Proof, prove
from ccds_spark.inference.reading import Statement, read_phrase, read_sentences
from ccds_spark.scoring.interface import Outcome, Pair, Score, Scorer

_BATCH = 5000  # pairs whose forms and goals are held at once


class AlignedScorer(Scorer):
    name = "aligned"
    measure = "probability"
    threshold = THRESHOLD
    description = "natural logic on aligned trees, with word relations from patterns and contexts"
    role = "default"
    reads_sentences = True

    def score(self, pairs: Sequence[Pair], words: WordMeanings) -> Iterator[Outcome]:
        return (_outcome(proof, keep=True) for proof in proofs(pairs, words))

    @classmethod
    def score_together(
        cls, scorers: Sequence[Self], pairs: Sequence[Pair], words: WordMeanings
    ) -> list[list[Outcome]]:
        """Tables have no use for the proofs, which are let go a batch at a time."""
        outcomes: list[Outcome] = []
        for start in range(0, len(pairs), _BATCH):
            with collector_paused():
                batch = proofs(pairs[start : start + _BATCH], words)
                outcomes += [_outcome(proof, keep=False) for proof in batch]
        return [outcomes] * len(scorers)


def _outcome(proof: Proof | Reason, keep: bool) -> Outcome:
    if isinstance(proof, Reason):
        return proof
    return Score(proof.score, proof.thin, proof.label, proof.contradiction, proof if keep else None)


def proofs(pairs: Sequence[Pair], words: WordMeanings) -> Iterator[Proof | Reason]:
    """Each pair's proof, or the reason why it has none."""
    read = list(_read(pairs, words))
    found = prove(words.relations, [each for each in read if not isinstance(each, Reason)])
    for pair, statements in zip(pairs, read, strict=True):
        proof = statements if isinstance(statements, Reason) else next(found)
        # A phrase with an unknown word may be misspelt. That says more than "neutral" would.
        is_neutral = isinstance(proof, Proof) and proof.label == "neutral"
        yield (_unknown_word(pair) or proof) if is_neutral else proof


def _unknown_word(pair: Pair) -> Reason | None:
    reason = pair.reading
    if pair.form == "bare" and isinstance(reason, Reason) and reason.cause is Cause.UNKNOWN_WORD:
        return reason
    return None


def _read(
    pairs: Sequence[Pair], words: WordMeanings
) -> Iterator[tuple[Statement, Statement] | Reason]:
    knows = cache(words.relations.knows)
    texts = [(pair.premise, pair.hypothesis) for pair in pairs if pair.needs_parser]
    parsed = read_sentences(texts, words.parse, knows) if texts else iter(())
    phrase = cache(partial(read_phrase, knows=knows))
    for pair in pairs:
        if pair.needs_parser:
            yield next(parsed)
        elif isinstance(pair.reading, Reason):
            yield pair.reading
        else:
            yield phrase(pair.reading[0], pair.premise), phrase(pair.reading[1], pair.hypothesis)
