"""The answer to a search: the sentences that entail or contradict a claim."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ccds_spark._util.display import Grid, Row
from ccds_spark.answers.shown import Shown, quoted
from ccds_spark.answers.steps import Step, worded
from ccds_spark.answers.suggestions import suggestion
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.search.index import Sentence
from ccds_spark.search.searcher import Found, Proved

_CAPTIONS = {"entailment": "Supported by", "contradiction": "Contradicted by"}


@dataclass(frozen=True)
class Hit:
    """A sentence of the corpus, and why it bears on the claim."""

    text: str
    source: str  # its file
    document: str
    label: str  # "entailment" or "contradiction"
    score: float  # the probability of that label
    proof: tuple[Step, ...]
    citation: str  # the file and the document, in short


@dataclass(frozen=True, repr=False)
class Hits(Shown, Sequence[Hit]):
    """A sequence of hits, best first."""

    claim: str
    hits: tuple[Hit, ...]
    scored: int  # how many sentences the scorer read
    stopped_early: bool  # whether better hits may be among those that it did not
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.hits)

    def __getitem__(self, index: Any) -> Any:
        return self.hits[index]

    def grids(self, proofs: bool = False) -> list[Grid]:
        """Without `proofs`, only the steps that put one word for another are shown."""
        grids = []
        for label, caption in _CAPTIONS.items():
            rows = [row for hit in self if hit.label == label for row in _rows(hit, proofs)]
            grids += [Grid(caption, [], rows)] if rows else []
        summary = f"Hits: {len(self):,}, of {self.scored:,} sentences scored"
        return [*grids, Grid("; ".join([summary, *self.notes]), [], [])]


def hits(claim: str, found: Found, words: WordMeanings) -> Hits:
    notes: list[str] = []
    for word in dict.fromkeys(found.unseen[:3]):
        notes += filter(None, [f"{word} is not in the corpus", suggestion(words.lexicon, word)])
    if found.share < 1:
        notes.append(f"the store has the text of only {int(100 * found.share)}% of its sentences")
    if found.stopped_early:
        notes.append("stopped early, so a higher limit may find better hits")
    worded_hits = tuple(_hit(each, words) for each in found.hits)
    return Hits(claim, worded_hits, found.scored, found.stopped_early, tuple(notes))


def _hit(proved: Proved, words: WordMeanings) -> Hit:
    (source, document, text, citation), proof = proved
    steps = proof.steps if proof.label == "entailment" else proof.refutation
    shown = tuple(worded(steps, words.relations))
    return Hit(text, source, document, proof.label, proved.score, shown, citation)


def _rows(hit: Hit, proofs: bool) -> list[Row]:
    rows = quoted(f"{hit.score:.3f}", Sentence(hit.source, hit.document, hit.text, hit.citation))
    steps = [step for step in hit.proof if proofs or step.relation]
    return rows + [Row(["", f"  {step.probability:.3f}  {step}: {step.reason}"]) for step in steps]
