"""An answer's proof, and what the corpus says for and against each word in it."""

from dataclasses import dataclass, field

from ccds_spark._util.display import Grid, Row
from ccds_spark.answers.contexts import WordContexts
from ccds_spark.answers.entailment import Entailment
from ccds_spark.answers.shown import lemmas, listing, quoted
from ccds_spark.counting.patterns import Pattern
from ccds_spark.errors import Reason, Unscorable
from ccds_spark.inference.proofs import counterparts
from ccds_spark.lexicon.stored import StoredLexicon
from ccds_spark.relations.evidence import WordEvidence
from ccds_spark.scoring.interface import Pair
from ccds_spark.search.index import Sentence, SentenceIndex
from ccds_spark.search.quotations import quote
from ccds_spark.syntax.words import split

CONTEXTS = 8
_PATTERNS = 4  # shown for each direction
_QUOTES = 2

# The wording that is typical of each pattern which says that x is a kind of y.
_WORDINGS = {
    Pattern.SUCH_AS: "{y} such as {x}",
    Pattern.AND_OTHER: "{x} and other {y}",
    Pattern.INCLUDING: "{y} including {x}",
    Pattern.ESPECIALLY: "{y} especially {x}",
    Pattern.FOR_EXAMPLE: "{y} for example {x}",
    Pattern.LIKE: "{y} like {x}",
    Pattern.EXCEPT: "{y} except {x}",
    Pattern.CALLED: "{y} called {x}",
    Pattern.IS_A: "{x} is a(n) {y}",
    Pattern.USED_AS: "{x} used as {y}",
    Pattern.BY: "{y} by {x}",
    Pattern.THEREBY: "{x} and thereby {y}",
}


@dataclass(frozen=True)
class Observed:
    """What the corpus shows of a premise's word and its counterpart in the hypothesis."""

    premise: str | None  # None if the premise has no word in this role
    hypothesis: str
    frequencies: tuple[int, int] = (0, 0)
    patterns: dict[str, int] = field(default_factory=dict)  # that support the entailment
    reverse_patterns: dict[str, int] = field(default_factory=dict)
    shared: list[str] = field(default_factory=list)  # contexts
    lacking: list[str] = field(default_factory=list)  # the premise's, that the hypothesis lacks
    quotes: list[Sentence] = field(default_factory=list)  # from the corpus, with both words


@dataclass(frozen=True, repr=False)
class Explanation(Entailment):
    """Under the default scorer, `observed` and `evidence` have an entry for the same words."""

    observed: tuple[Observed, ...] = ()

    def grids(self) -> list[Grid]:
        weighed = self.evidence or [None] * len(self.observed)
        words = [
            _grid(*each) for each in zip(self.observed, weighed, strict=True) if each[0].premise
        ]
        return [*super().grids(), *([self.proof_grid()] if self.probabilities else []), *words]

    def proof_grid(self) -> Grid:
        """Return the proof as a table, with a row for each step."""
        if not self.proof:
            return Grid("Proof: the two say the same.", [], [])
        rows = []
        for step in self.proof:
            position = step.polarity + (f', under "{step.operator}"' if step.operator else "")
            rows.append(Row([f"{step.probability:.3f}", str(step), position, step.reason]))
        captions = {"entailment": "Proof", "contradiction": "Proof of the contradiction"}
        return Grid(captions.get(str(self.label), "The best attempt at a proof"), [], rows)


def explain(
    lexicon: StoredLexicon, index: SentenceIndex | None, pair: Pair, found: Entailment
) -> Explanation:
    """If the scorer gave no evidence, the words are paired by grammar alone."""
    steps = [(each.premise, each.hypothesis) for each in found.evidence]
    if not found.probabilities and not isinstance(pair.reading, Reason):
        steps = list(counterparts(pair.reading))
    observed = (_observe(lexicon, index, x, y) if x else Observed(None, y) for x, y in steps)
    return Explanation(**vars(found), observed=tuple(observed))


def _observe(lexicon: StoredLexicon, index: SentenceIndex | None, x: str, y: str) -> Observed:
    try:
        of_x, of_y = WordContexts(lexicon, x), WordContexts(lexicon, y)
        contexts = of_x.shared(of_y, CONTEXTS), of_x.lacking(of_y, CONTEXTS)
    except Unscorable:  # A word may be too rare for a vector, and still occur in patterns.
        contexts = [], []
    shared, lacking = ([context.word for context in each] for each in contexts)
    frequencies = lexicon.frequency(x), lexicon.frequency(y)
    patterns = _patterns(lexicon, x, y), _patterns(lexicon, y, x)
    quotes = quote(index, lexicon.vocabulary, [x, y], _QUOTES, kinds=any(patterns)) if index else []
    return Observed(x, y, frequencies, *patterns, shared, lacking, quotes)


def _patterns(lexicon: StoredLexicon, x: str, y: str) -> dict[str, int]:
    """How often each pattern says that x is a kind of y, the commonest first."""
    example, category = lexicon.vocabulary.find(x), lexicon.vocabulary.find(y)
    if example is None or category is None:
        return {}
    patterns, others, counts = lexicon.counts.of("patterns", category)
    own = zip(patterns[others == example].tolist(), counts[others == example].tolist(), strict=True)
    return {
        _WORDINGS[pattern].format(x=split(x)[0], y=split(y)[0]): count
        for pattern, count in sorted(own, key=lambda each: -each[1])
        if pattern in _WORDINGS
    }


def _grid(seen: Observed, weighed: WordEvidence | None) -> Grid:
    score = f": {weighed.score:.3f}" if weighed else ""
    x, y = split(str(seen.premise))[0], split(seen.hypothesis)[0]
    facts = {
        "seen": "{:,} and {:,} times".format(*seen.frequencies),
        "patterns for": _tally(seen.patterns) or "none",
        "patterns against": _tally(seen.reverse_patterns) or "none",
        "shared contexts": lemmas(seen.shared),
        f"{x}, but not {y}": lemmas(seen.lacking),
    }
    caption = f"{seen.premise} => {seen.hypothesis}{score}"
    grid = listing(caption, facts)
    quotes = [row for sentence in seen.quotes for row in quoted("in the corpus", sentence)]
    return grid._replace(rows=[*grid.rows, *(_relation(weighed) if weighed else ()), *quotes])


def _relation(weighed: WordEvidence) -> list[Row]:
    if weighed.label is None:
        return [Row(["relation", line]) for line in weighed.evidence]
    relation = (
        f"{weighed.label}, {weighed.probabilities[str(weighed.label)]:.3f} ({weighed.source})"
    )
    return [Row(["relation", relation]), *(Row(["", line]) for line in weighed.evidence)]


def _tally(patterns: dict[str, int]) -> str:
    shown = [f'"{wording}" {count:,}' for wording, count in patterns.items()][:_PATTERNS]
    rest = sum(list(patterns.values())[_PATTERNS:])
    return ", ".join([*shown, f"others {rest:,}"] if rest else shown)
