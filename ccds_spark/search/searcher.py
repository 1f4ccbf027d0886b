"""Score the likeliest sentences first, until no other could be among the best."""

from typing import NamedTuple

from ccds_spark._util.memory import collector_paused
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.errors import CcdsError, Reason
from ccds_spark.inference.proofs import Proof
from ccds_spark.relations.word_relations import WordRelations
from ccds_spark.scoring.default import proofs
from ccds_spark.scoring.interface import Pair
from ccds_spark.scoring.scores import UNREAD
from ccds_spark.search.claims import queries, read_claim
from ccds_spark.search.expansion import Expander
from ccds_spark.search.index import Sentence, SentenceIndex
from ccds_spark.store.snapshot import Snapshot
from ccds_spark.store.vocabulary import Vocabulary

LIMIT = 200
"""How many sentences a search scores at most, unless it is to return many."""

MAX_LIMIT = 1_000_000
_BATCH = 100  # sentences, at least


class Proved(NamedTuple):
    sentence: Sentence
    proof: Proof

    @property
    def score(self) -> float:
        """The probability of its label."""
        return self.proof.score if self.proof.label == "entailment" else self.proof.contradiction


class Found(NamedTuple):
    hits: list[Proved]  # best first
    scored: int
    stopped_early: bool
    unseen: list[str]  # the claim's words that the corpus lacks
    share: float  # of the corpus that has its text in the store


def check_search(
    root: str, snapshot: Snapshot, top: int, label: str | None, limit: int | None
) -> None:
    """Refuse bad options, and a store that cannot be searched."""
    for name, value in ("top", top), ("limit", 1 if limit is None else limit):
        if not isinstance(value, int) or not 1 <= value <= MAX_LIMIT:
            raise CcdsError(f"{name} must be a number from 1 to {MAX_LIMIT:,}, not {value!r}")
    if label not in (None, "entailment", "contradiction"):
        raise CcdsError(f"label must be entailment or contradiction, not {label!r}")
    if not snapshot.files("text"):
        if all("ingest.keep_text" in each.text.inputs["reading"] for each in snapshot.segments):
            why, option = "ingest.keep_text is false", " --set ingest.keep_text=true"
        else:
            why, option = "an earlier version made it", ""
        raise CcdsError(
            f"{root} has no text to search, as {why}; `ccds-spark refresh{option}` reads it from "
            "the corpus files"
        )
    snapshot.require("build", root)
    snapshot.require_current("profiles")


class Searcher:
    def __init__(
        self, index: SentenceIndex, vocabulary: Vocabulary, relations: WordRelations
    ) -> None:
        self._index, self._vocabulary, self._expander = index, vocabulary, Expander(relations)

    def search(
        self, text: str, words: WordMeanings, top: int, label: str | None, limit: int | None
    ) -> Found:
        limit = limit or min(max(LIMIT, 10 * top), MAX_LIMIT)
        claim = read_claim(text, words, self._vocabulary)
        asked = queries(claim, label, self._vocabulary, self._expander)
        ranked, read_all = self._index.candidates(asked, 2 * limit)
        is_cut = not read_all or any(not each.is_partial for each in ranked[limit:])
        waiting = ranked[:limit]

        hits: list[Proved] = []
        seen: set[str] = set()
        least = 0.0  # the score that a new hit must beat
        while waiting:
            size = max(_BATCH, len(seen) // 4)
            batch, waiting = waiting[:size], waiting[size:]
            sentences = {x.text: x for x in reversed(self._index.sentences(batch))}
            new = [sentence for sentence in sentences.values() if sentence.text not in seen]
            seen.update(sentences)
            hits += [each for each in _prove(new, text, words) if label in (None, each.proof.label)]
            # Of two with one score, the shorter has less in it that a proof may have misread.
            hits.sort(key=lambda hit: (-hit.score, len(hit.sentence.text), hit.sentence))
            del hits[top:]
            if len(hits) == top:  # A proof is never likelier than its words are.
                least = hits[-1].score
                waiting = [each for each in waiting if each.match > least]
        stopped_early = is_cut and least < 1
        unseen = [word.form for word in claim.words if not word.ids]
        return Found(hits, len(seen), stopped_early, unseen, self._index.share)


def _prove(sentences: list[Sentence], claim: str, words: WordMeanings) -> list[Proved]:
    pairs = [Pair(sentence.text, claim, UNREAD, "sentence") for sentence in sentences]
    with collector_paused():
        return [
            Proved(sentence, proof)
            for sentence, proof in zip(sentences, proofs(pairs, words), strict=True)
            if not isinstance(proof, Reason) and proof.label != "neutral"
        ]
