"""Why two words are taken to relate as they do, in words that a linguist would use."""

import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import resources

import numpy as np

from ccds_spark.relations.classifier import Comparison, compare
from ccds_spark.relations.features import features
from ccds_spark.relations.labels import ENTAILING, SHOWN, Label, WordRelation
from ccds_spark.relations.network import Network
from ccds_spark.relations.profiles import LINKED_BY, Profiles
from ccds_spark.syntax.words import split

_PATTERNS = 4  # shown
_GROUPS = 3  # shown
_CLOSE = 0.5  # the cosine from which a word of a list is named as being like x

# The wording that is typical of each thing that links x to y.
_WORDINGS = {
    "and": "{x} and {y}", "or": "{x} or {y}", "either": "either {x} or {y}",
    "both": "both {x} and {y}", "range": "from {x} to {y}", "rather": "{x} rather than {y}",
    "but": "{x} but {y}", "comma": "{x}, {y}", "brackets": "{x} ({y})",
    "alias": "{x}, also called {y}", "of_a": "the {x} of a(n) {y}", "in_a": "{x} in a(n) {y}",
    "possessive": "{x}'s {y}", "has": "{x} has {y}", "part_of": "{x} is part of {y}",
    "consists": "{x} consists of {y}", "parallel": "{x} ... {y}, beside the same word",
    "such_as": "{y} such as {x}",
    "like": "{y} like {x}", "is_a": "{x} is a(n) {y}", "of": "{y} of {x}", "compound": "{x} {y}",
    "by": "to {y} by {x}-ing",
}  # fmt: skip
_LISTS = {
    Label.HYPERNYM: ("hyponyms", "fall under"),
    Label.ANTONYM: ("opposites", "are set against"),
    Label.SIBLING: ("conjuncts", "are listed with"),
    Label.PART_OF: ("parts", "belong to"),
}


@dataclass(frozen=True)
class WordEvidence:
    """Why one word is taken to entail another, or not."""

    premise: str | None  # None if the premise has no word in this role
    hypothesis: str
    score: float  # of this step alone
    thin: bool = False
    label: str | None = None  # the likeliest relation
    probabilities: dict[str, float] = field(default_factory=dict)  # of each relation
    source: str | None = None  # what decided: "corpus", "WordNet", the user's table, "spelling"
    evidence: list[str] = field(default_factory=list)
    features: dict[str, float] = field(default_factory=dict)
    # Each feature's share of the log odds of "entailment", and of the likeliest relation.
    contributions: dict[str, dict[str, float]] = field(default_factory=dict)


def explain(
    profiles: Profiles, network: Network, x: str, y: str, relation: WordRelation
) -> WordEvidence:
    label = str(relation.label)
    evidence, values, shares = [], {}, {}
    for word, used in (x, relation.x), (y, relation.y):
        if word.endswith(f"_{used}"):
            evidence.append(f"{_lemma(word)} is taken to be a kind of {_lemma(used)}")
    if relation.why:
        evidence.append(relation.why)
    elif relation.source == "corpus":
        comparison = compare(profiles, relation.x, relation.y)
        assert isinstance(comparison, Comparison)
        names, [forward], [backward] = features(profiles, *np.array([comparison.rows]).T)
        values = dict(zip(names, forward.tolist(), strict=True))
        for outcome, labels in ("entailment", ENTAILING), (label, [relation.label]):
            found = network.contributions(forward, backward, labels)
            shares[outcome] = dict(zip(names, found.tolist(), strict=True))
        words = [_lemma(word) for word in profiles.spell(np.array(comparison.rows))]
        evidence += _facts(profiles, comparison.rows, words, values)
        evidence += _analogues(profiles, comparison.rows, words, relation.label)
        evidence += _weightiest(shares[label], label, *words)
    elif relation.source != "spelling":
        evidence.append(f"{relation.source} decides")
    probabilities = dict(zip(SHOWN, relation.shown.tolist(), strict=True))
    return WordEvidence(
        x, y, relation.entails, relation.thin, label, probabilities, relation.source, evidence,
        values, shares,
    )  # fmt: skip


def _facts(
    profiles: Profiles, rows: tuple[int, int], words: list[str], values: dict[str, float]
) -> Iterator[str]:
    """What the corpus shows, whatever the classifier makes of it."""
    first, second = np.array(rows), np.array(rows[::-1])
    patterns: Counter[str] = Counter()
    for (x, y), counts in zip((words, words[::-1]), profiles.counts(first, second), strict=True):
        for name, count in zip(LINKED_BY, counts.astype(int).tolist(), strict=True):
            patterns[_WORDINGS[name].format(x=x, y=y)] += count
    shown = [f'"{wording}" {count:,}' for wording, count in (+patterns).most_common(_PATTERNS)]
    yield f"patterns: {', '.join(shown)}" if shown else "no pattern links them"
    yield f"their contexts have a cosine of {values['cosine']:.2f}"
    for prefix, (x, y) in ("", words), ("reverse_", words[::-1]):
        if values[f"{prefix}negates"]:
            yield f"{x} is {y} with a negative affix"


def _analogues(
    profiles: Profiles, rows: tuple[int, int], words: list[str], label: Label
) -> Iterator[str]:
    """The words that are like x, and that the corpus puts in this relation to y."""
    if label == Label.HYPONYM:
        yield from _analogues(profiles, (rows[1], rows[0]), words[::-1], Label.HYPERNYM)
    elif label in _LISTS:
        name, wording = _LISTS[label]
        _, others, _ = profiles.lists(name).of(np.array(rows[1:]))
        cosines = profiles.cosines(np.full(len(others), rows[0]), others) * (others != rows[0])
        like = others[np.argsort(-cosines)[: min(3, np.sum(cosines >= _CLOSE))]]
        if examples := ", ".join(map(_lemma, profiles.spell(like))):
            yield f"words like {words[0]} {wording} {words[1]}: {examples}"


def _weightiest(shares: dict[str, float], label: str, x: str, y: str) -> Iterator[str]:
    """The groups of features that move the log odds of the relation the most."""
    totals: dict[str, float] = {}
    for name, share in shares.items():
        first, second = (y, x) if name.startswith("reverse_") else (x, y)
        group = groups()[name.removeprefix("reverse_")].format(x=first, y=second)
        totals[group] = totals.get(group, 0) + share
    for group in sorted(totals, key=lambda group: -abs(totals[group]))[:_GROUPS]:
        yield f"{totals[group]:+.1f} for {label}: {group}"


@cache
def groups() -> dict[str, str]:
    """For each feature, what its group means."""
    text = resources.files(__package__).joinpath("features.toml").read_text(encoding="utf-8")
    return {name: group for group, names in tomllib.loads(text).items() for name in names.split()}


def _lemma(word: str) -> str:
    return split(word)[0].replace("_", " ")
