"""Build entailment datasets from WordNet and the phrases that a corpus attests."""

import csv
import io
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util import files
from ccds_spark.errors import CcdsError
from ccds_spark.lexicon.interface import Lexicon
from ccds_spark.relations.wordnet import WordNet
from ccds_spark.syntax.words import Relation, split

Words: TypeAlias = tuple[str, ...]
Row: TypeAlias = tuple[str, str, str]  # premise, hypothesis, and "T" or "F"

_WELL_ATTESTED = 20  # A phrase's chance of being drawn grows with its count, up to this.
_BATCH = 4096
_STEPS = 2  # Hypernyms further up are too vague to be recognised as entailed.


def make_datasets(
    lexicon: Lexicon,
    arguments: pa.Table,
    clauses: pa.Table,
    wordnet_path: files.Location,
    *,
    size: int = 200,
    seed: int = 0,
    min_count: int = 500,
) -> dict[str, list[Row]]:
    """For each of "sv", "vo" and "svo", up to `size` entailments, each followed by its reversal.

    `arguments` and `clauses` are the store's tables of those names, with words as tagged strings.
    Every word occurs at least `min_count` times.
    """
    if size < 1 or seed < 0:
        raise CcdsError("the size must be at least 1, and the seed at least 0")
    frequent = [word for word in lexicon.targets if lexicon.frequency(word) >= min_count]
    above = find_hypernyms(wordnet_path, frequent)
    general = {word for words in above.values() for word in words}

    subjects = arguments.filter(pc.field("relation") == int(Relation.SUBJECT))
    objects = arguments.filter(pc.field("relation") == int(Relation.OBJECT))
    sv, vo = (subjects, ["noun", "predicate"]), (objects, ["predicate", "noun"])
    seen_sv, seen_vo = (set(_rows(_among(*each, general))) for each in (sv, vo))
    candidates: dict[str, tuple[pa.Table, Callable[[Words], bool]]] = {
        "sv": (_among(*sv, above), seen_sv.__contains__),
        "vo": (_among(*vo, above), seen_vo.__contains__),
        # Whole clauses are too rare to ask for on both sides.
        "svo": (
            _among(clauses, ["subject", "verb", "object"], above),
            lambda words: words[:2] in seen_sv and words[1:] in seen_vo,
        ),
    }
    random = np.random.default_rng(seed)
    datasets = {
        shape: _draw(premises, above, is_attested, size, random)
        for shape, (premises, is_attested) in candidates.items()
    }
    if not any(datasets.values()):
        raise CcdsError(
            f"no attested phrase of words seen {min_count} times has an attested hypernym; "
            "lower the minimum count, or use a larger corpus"
        )
    return datasets


def find_hypernyms(location: files.Location, words: Iterable[str]) -> dict[str, list[str]]:
    """For each of some nouns and verbs, those of them that lie just above its first sense."""
    wordnet = WordNet(location)
    known = {word for word in words if split(word)[1] in ("NOUN", "VERB")}

    def just_above(word: str) -> set[str]:
        level = first = list(wordnet.senses(word))[:1]
        found: set[str] = set()
        for _ in range(_STEPS):
            level = wordnet.follow(level, "@")
            found.update(other for key in level for other in wordnet.synset(key).words)
        return found.difference(*(wordnet.synset(key).words for key in first))

    above = {word: just_above(word) & known for word in sorted(known)}
    # Words that are above each other would make a reversed pair as true as the pair.
    one_way = {w: sorted(up for up in ups if w not in above[up]) for w, ups in above.items()}
    return {word: ups for word, ups in one_way.items() if ups}


def write_datasets(datasets: Mapping[str, Sequence[Row]], prefix: files.Location) -> list[str]:
    """Write `PREFIX-sv.txt` and so on in KS2016's format, for each shape that has rows."""
    written = []
    for shape, rows in datasets.items():
        if rows:
            text = io.StringIO()
            csv.writer(text, lineterminator="\n").writerows(rows)
            written.append(f"{os.fspath(prefix)}-{shape}.txt")
            files.write_text(written[-1], text.getvalue())
    return written


def _among(table: pa.Table, columns: list[str], words: Collection[str]) -> pa.Table:
    """The distinct phrases made only of some words, sorted so that a seed repeats."""
    allowed = pa.array(list(words), pa.string())
    for column in columns:
        table = table.filter(pc.is_in(table[column], allowed))
    schema = pa.schema([*((column, pa.string()) for column in columns), ("count", pa.int64())])
    totals = table.select(schema.names).cast(schema).group_by(columns).aggregate([("count", "sum")])
    return totals.sort_by([(column, "ascending") for column in columns])


def _rows(phrases: pa.Table) -> Iterator[Words]:
    for batch in phrases.drop_columns("count_sum").to_batches(_BATCH):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _draw(
    premises: pa.Table,
    above: Mapping[str, list[str]],
    is_attested: Callable[[Words], bool],
    size: int,
    random: np.random.Generator,
) -> list[Row]:
    # Without caps, a few words such as "person" and "make" would fill the hypotheses.
    word_cap, step_cap = max(4, size // 25), max(2, size // 100)
    words: Counter[str] = Counter()
    steps: Counter[tuple[str, str]] = Counter()

    chances = np.minimum(premises["count_sum"].to_numpy(), _WELL_ATTESTED)
    order = np.argsort(random.exponential(size=len(chances)) / chances)  # a weighted shuffle
    rows: list[Row] = []
    for premise in _rows(premises.take(order)):
        if any(words[word] >= word_cap for word in premise):
            continue
        options = [
            [up for up in above[word] if words[up] < word_cap and steps[word, up] < step_cap]
            for word in premise
        ]
        hypotheses = [
            each
            for each in product(*options)
            if is_attested(each) and len({*premise, *each}) == 2 * len(premise)
        ]
        if hypotheses:
            hypothesis = hypotheses[random.integers(len(hypotheses))]
            words.update(premise + hypothesis)
            steps.update(zip(premise, hypothesis, strict=True))
            specific, general = _untagged(premise), _untagged(hypothesis)
            rows += [(specific, general, "T"), (general, specific, "F")]
            if len(rows) == 2 * size:
                break
    return rows


def _untagged(words: Words) -> str:
    return " ".join(split(word)[0] for word in words)
