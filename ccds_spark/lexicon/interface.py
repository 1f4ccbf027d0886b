"""What a store knows about words: all that reading and composing a phrase may ask."""

from collections.abc import Sequence
from typing import Literal, Protocol, TypeAlias, get_args

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark.lexicon.operators import WordOperators
from ccds_spark.measures.association import Weighting
from ccds_spark.relations.profiles import Profiles
from ccds_spark.syntax.words import Relation, WordCounts

DensityKind: TypeAlias = Literal["context", "correlation", "gram", "hyponym", "operator"]
DENSITY_KINDS = get_args(DensityKind)


class Lexicon(WordCounts, Protocol):
    """Words are tagged. A word that lacks what is asked for raises `Unscorable`, with the reason.

    Arrays are float32, as stored, and must not be written to.
    """

    @property
    def basis(self) -> Sequence[str]:
        """The context words, most frequent first."""

    @property
    def targets(self) -> Sequence[str]:
        """The words that have vectors, most frequent first."""

    @property
    def profiles(self) -> Profiles:
        """The profiles of words and the links between them, which the default scorer reads."""

    @property
    def operators(self) -> WordOperators:
        """The words' operators, for the model `density`."""

    def weights(self, word: str, weighting: Weighting) -> Floats:
        """A word's weight for each basis word. "log-ratio" is ln(1 + ratio); none is negative."""

    def vector(self, word: str) -> Floats:
        """A word's reduced vector. It has negative entries only if the store uses SVD."""

    def density(self, word: str, kind: DensityKind) -> Floats:
        """A word's density matrix in the reduced space, unnormalised."""

    def argument_vectors(self, predicate: str, relation: Relation) -> tuple[Floats, Ints]:
        """A row for each distinct noun that a verb or adjective takes, and its count.

        Nouns with no vector are left out, so there may be no rows.
        """

    def clause_vectors(self, verb: str) -> tuple[Floats, Floats, Ints]:
        """Likewise for each distinct (subject, object) of a verb: subjects, objects, counts."""
