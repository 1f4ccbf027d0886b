"""The default scorer. `inference` does its reasoning, and `relations` knows its words."""

from collections.abc import Iterator, Sequence

from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.errors import Reason
from ccds_spark.inference.proofs import explain, prove
from ccds_spark.relations.evidence import WordEvidence
from ccds_spark.scoring.interface import Outcome, Pair, Score, Scorer


class AlignedScorer(Scorer):
    name = "aligned"
    measure = "probability"
    threshold = 0.5
    description = "each word entails its counterpart, by patterns and contexts"
    role = "default"

    def score(self, pairs: Sequence[Pair], words: WordMeanings) -> Iterator[Outcome]:
        read = [pair.reading for pair in pairs if not isinstance(pair.reading, Reason)]
        proofs = prove(words.relations, read)
        for pair in pairs:
            proof = pair.reading if isinstance(pair.reading, Reason) else next(proofs)
            yield proof if isinstance(proof, Reason) else Score(proof.score, proof.thin)

    def evidence(self, pair: Pair, words: WordMeanings) -> tuple[WordEvidence, ...]:
        """The steps of a pair's best alignment. A word that stays the same has none."""
        [proof] = prove(words.relations, [pair.phrases])
        steps = () if isinstance(proof, Reason) else proof.steps
        return tuple(explain(words.relations, *step) for step in steps)
