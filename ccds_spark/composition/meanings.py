"""The meanings of single words, in the forms that the models compose."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.algebra import closed_forms
from ccds_spark.algebra.closed_forms import Verb
from ccds_spark.algebra.density import SINGLE, is_definite, unit_trace
from ccds_spark.composition.derivations import Derivation, Text
from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.composition.verbs import arguments, clauses
from ccds_spark.errors import Cause, Unscorable
from ccds_spark.lexicon.interface import DensityKind, Lexicon
from ccds_spark.measures.association import Weighting
from ccds_spark.relations.word_relations import WordRelations
from ccds_spark.syntax.parsers import load_parser
from ccds_spark.syntax.phrases.tree import spell
from ccds_spark.syntax.trees import Tree
from ccds_spark.syntax.words import Relation

NO_CONTENT = "the text has no content word"

RECENT_VERBS = 4
"""Phrases come sorted by verb, and a common verb's nouns take tens of megabytes, so keep few."""

RECENT_TEXTS = 40_000
"""Parses are kept for as many texts as one task of `score` can have."""


def require_nonzero(meaning: Floats, text: Text) -> None:
    if not meaning.any():
        spelt = " ".join(text.words) if isinstance(text, Derivation) else spell(text)
        raise Unscorable(Cause.ZERO, phrase=spelt)


class WordMeanings:
    """What models and scorers know of words, which are tagged: `sign/VERB`.

    `lexicon` has the store's counts, `relations` knows how two words relate, and `settings` has
    the `score.*` keys. A word that lacks what is asked for raises `Unscorable`. Arrays are float64,
    as products of LMI overflow float32.
    """

    def __init__(
        self, lexicon: Lexicon, settings: ScoreSettings, relations: WordRelations | None = None
    ) -> None:
        self.relations = relations or WordRelations(lambda: lexicon.profiles)
        self.lexicon = lexicon
        self.settings = settings
        self.relational = lru_cache(RECENT_VERBS)(self._relational)
        self.original_relational = lru_cache(RECENT_VERBS)(self._original_relational)
        self.is_definite = cache(self._is_definite)
        self._parsed: dict[str, list[Tree] | Unscorable] = {}

    def frequency(self, word: str) -> int:
        """How often a word occurs. One that only `score.knowledge` has counts as seen once."""
        return self.lexicon.frequency(word) or any(k.knows(word) for k in self.relations.knowledge)

    def argument_count(self, predicate: str, relation: Relation, noun: str) -> int:
        """How often a verb or an adjective takes a noun."""
        return self.lexicon.argument_count(predicate, relation, noun)

    def vector(self, word: str) -> Floats:
        """A word's reduced vector, as in `words.vector("dog/NOUN")`."""
        return self.lexicon.vector(word).astype(np.float64)

    def density(self, word: str, kind: DensityKind = "context") -> Floats:
        """A word's density matrix at trace 1, as in `words.density("dog/NOUN", "gram")`."""
        return unit_trace(self.lexicon.density(word, kind))

    def features(self, word: str, weighting: Weighting | None = None) -> Floats:
        """A word's weights for the commonest basis words, as in `words.features("dog/NOUN")`."""
        weights = self.lexicon.weights(word, weighting or self.settings.skew_weighting)
        return weights[: self.settings.skew_features].astype(np.float64)

    def parse(self, texts: Sequence[str]) -> list[list[Tree] | Unscorable]:
        """Each text's trees, as in `words.parse(["Dogs bark."])`. Scorers share recent ones."""
        if len(self._parsed) > RECENT_TEXTS:
            self._parsed = {}
        parsed = self._parsed
        if new := [text for text in dict.fromkeys(texts) if text not in parsed]:
            parsed.update(zip(new, load_parser(self.settings.parser)(new), strict=True))
        return [parsed[text] for text in texts]

    def _is_definite(self, word: str, kind: DensityKind) -> bool:
        return is_definite(self.density(word, kind), SINGLE)

    def _relational(self, word: str, relations: tuple[Relation, ...]) -> Verb:
        vector = self.vector(word)
        weighting = self.settings.argument_weighting
        return closed_forms.relational(vector, *arguments(self.lexicon, word, relations, weighting))

    def _original_relational(self, verb: str) -> Verb:
        weighting = self.settings.argument_weighting
        return closed_forms.original_relational(*clauses(self.lexicon, verb, weighting))
