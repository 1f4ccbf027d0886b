"""Ask a store questions, without Spark or Java."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import pyarrow as pa

from ccds_spark._util import files
from ccds_spark._util.arrays import Floats
from ccds_spark.answers.entailment import Entailment
from ccds_spark.answers.explanations import Explanation, explain
from ccds_spark.answers.suggestions import suggesting
from ccds_spark.answers.word_profile import WordProfile, profile
from ccds_spark.composition import verbs
from ccds_spark.config import Overrides, Settings
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import CcdsError, Unscorable
from ccds_spark.evaluation.scored import Scored, score_dataset
from ccds_spark.inference import aligned
from ccds_spark.lexicon import densities
from ccds_spark.lexicon.interface import DensityKind
from ccds_spark.lexicon.stored import StoredLexicon
from ccds_spark.measures.association import Weighting
from ccds_spark.scoring.selection import DEFAULT, scorer
from ccds_spark.store.folder import Store
from ccds_spark.store.snapshot import Snapshot
from ccds_spark.store.spelling import spelt_out
from ccds_spark.store.tables import STAGE_OF
from ccds_spark.syntax.phrases.reader import read_pair, read_word
from ccds_spark.syntax.phrases.shapes import check_shape
from ccds_spark.syntax.words import Relation, split


class Model:
    """One snapshot of a store.

    A word is `lemma/TAG`. One without a tag stands for its commonest reading.
    """

    def __init__(self, root: str, snapshot: Snapshot, settings: Settings) -> None:
        self.root, self.snapshot, self.settings = root, snapshot, settings
        self.lexicon = StoredLexicon(root, snapshot, settings.count, settings.density)

    @classmethod
    def open(cls, store: files.Location, settings: Overrides | None = None) -> "Model":
        """Open a store's latest snapshot. `settings` may change the `score.*` keys."""
        found = Store(store)
        snapshot = found.latest()
        snapshot.require("ingest", found.root)
        chosen = Settings().override(snapshot.settings).override(settings or {})
        for key, value in chosen.flatten().items():
            fixed = not key.startswith(("score.", "ingest.", "refresh."))
            if fixed and value != snapshot.settings.get(key, value):
                raise CcdsError(
                    f"{found.root} was made with {key}={snapshot.settings[key]}; to change that, "
                    "give the setting to `ccds-spark run`"
                )
        return cls(found.root, snapshot, chosen)

    def __repr__(self) -> str:
        return f"Model({self.root!r}, snapshot {self.snapshot.number})"

    def __reduce__(self) -> tuple[type, tuple]:
        """A model goes to a task without its caches."""
        return Model, (self.root, self.snapshot, self.settings)

    @property
    def provenance(self) -> dict[str, int | str | None]:
        """The snapshot and frame, which every output names."""
        frame = self.snapshot.frame
        return {"snapshot": self.snapshot.number, "frame": frame.id if frame else None}

    # Entailment

    def entails(
        self,
        premise: str,
        hypothesis: str,
        model: str | None = None,
        measure: str | None = None,
        shape: str | None = None,
    ) -> Entailment:
        """Score one pair, or raise `Unscorable` with the reason why it has no score."""
        both = [(premise, hypothesis), (hypothesis, premise)]
        [(left, right), _], scores = self._score(both, model, measure, shape)
        [(chosen, (values, [reason, no_reverse], [thin, _]))] = scores.items()
        with suggesting(self.lexicon):
            if reason or left is None or right is None:
                raise Unscorable(reason)
        score, reverse = float(values[0]), None if no_reverse else float(values[1])
        found = Entailment(left, right, score, *chosen, reverse)
        if chosen != DEFAULT:
            return found
        words = aligned.explain(self.lexicon, read_pair(self.lexicon, premise, hypothesis, shape))
        return replace(
            found,
            verdict=score >= aligned.THRESHOLD,
            reverse_verdict=None if reverse is None else reverse >= aligned.THRESHOLD,
            thin=thin,
            evidence=words,
        )

    def explain(
        self,
        premise: str,
        hypothesis: str,
        model: str | None = None,
        measure: str | None = None,
        shape: str | None = None,
    ) -> Explanation:
        """`entails`, with the patterns and contexts of each word that changes."""
        found = self.entails(premise, hypothesis, model, measure, shape)
        return explain(self.lexicon, read_pair(self.lexicon, premise, hypothesis, shape), found)

    def score_pairs(
        self,
        pairs: Iterable[tuple[str, str]],
        model: str | None = None,
        measure: str | None = None,
        shape: str | None = None,
    ) -> Floats:
        """Score each (premise, hypothesis). A pair with no score gets NaN; `entails` says why."""
        [scores] = self._score(list(pairs), model, measure, shape).scores.values()
        return scores.values

    # Meanings

    def read_word(self, text: str) -> str:
        """The `lemma/TAG` that some text stands for."""
        lemma, tag = split(text)
        if tag:
            return f"{lemma.lower()}/{tag}"
        try:
            return read_word(self.lexicon, text)
        except Unscorable:
            return text  # The caller knows whether an unseen word is an error, or a count of 0.

    def word(self, word: str, top: int = 8) -> WordProfile:
        """A word's contexts, entropy, eigenvectors and relatives, with `top` words in a list."""
        self.snapshot.require("build", self.root)
        if top < 1:
            raise CcdsError(f"top must be at least 1, not {top}")
        with suggesting(self.lexicon):
            return profile(self.lexicon, self.read_word(word), top)

    def vector(self, word: str) -> Floats:
        return self.lexicon.vector(self.read_word(word)).copy()

    def weights(self, word: str, weighting: Weighting = "ppmi") -> Floats:
        """A word's probability ratio, PPMI or LMI with each word of `basis`."""
        return self.lexicon.weights(self.read_word(word), weighting)

    def density(self, word: str, kind: DensityKind = "context", normalise: bool = True) -> Floats:
        """A word's density matrix in the reduced space, scaled to trace 1 unless told not to."""
        matrix = self.lexicon.density(self.read_word(word), kind).astype(np.float64)
        if normalise and not matrix.any():
            raise Unscorable(f"the {kind} density of {word} is zero, as it has no contexts")
        return matrix / matrix.trace() if normalise else matrix

    def correlations(
        self,
        word: str,
        contexts: Sequence[str],
        kind: Literal["correlation", "gram"] = "correlation",
    ) -> Floats:
        """A word's unnormalised matrix of direct correlations over some basis words."""
        ids = [self._context(context) for context in contexts]
        if None in ids or len(set(ids)) < len(ids):
            raise CcdsError(f"contexts must be distinct basis words, not {', '.join(contexts)}")
        place = np.full(len(self.lexicon.vocabulary), -1)
        place[np.array(ids, int)] = np.arange(len(ids))
        first, second, counts = self.lexicon.triples(self._counted(word))
        kept = (place[first] >= 0) & (place[second] >= 0)
        pairs = np.array([self.pair_count(word, context) for context in contexts], float)
        triples = place[first[kept]], place[second[kept]], counts[kept]
        return densities.correlation(pairs, triples, kind)

    def tensor(self, word: str, arguments: Literal["subject", "object", "both"] = "both") -> Floats:
        """diag(v) · Σ nnᵀ, over a verb's arguments or the nouns that an adjective modifies."""
        roles = {"subject": [Relation.SUBJECT], "object": [Relation.OBJECT]}
        roles["both"] = roles["subject"] + roles["object"]
        if arguments not in roles:
            raise CcdsError(f"arguments must be {' or '.join(roles)}, not {arguments!r}")
        word = self.read_word(word)
        relations = [Relation.MODIFIED] if split(word)[1] == "ADJ" else roles[arguments]
        return verbs.verb_matrix(
            self.lexicon, word, relations, self.settings.score.argument_weighting
        )

    # Counts

    @property
    def targets(self) -> Sequence[str]:
        """The words that get vectors, commonest first."""
        return self.lexicon.targets

    @property
    def basis(self) -> Sequence[str]:
        """The context words, commonest first."""
        return self.lexicon.basis

    def frequency(self, word: str) -> int:
        return self.lexicon.frequency(self.read_word(word))

    def pair_count(self, word: str, context: str) -> int:
        """How often a basis word stands in a word's window."""
        contexts, counts = self.lexicon.counts.of("pairs", self._counted(word))
        return int(counts[contexts == self._context(context)].sum())

    def triple_count(self, word: str, first: str, second: str) -> int:
        """How often two basis words, in either order, stand together in a word's window."""
        firsts, seconds, counts = self.lexicon.triples(self._counted(word))
        low, high = sorted(-1 if i is None else i for i in map(self._context, (first, second)))
        return int(counts[(firsts == low) & (seconds == high)].sum())

    # Tables

    def files(self, table: str) -> list[str]:
        """A table's Parquet files, for Spark or DuckDB. Its folder may hold others too."""
        self._require_table(table)
        return [f"{self.root}/{file.path}" for file in self.snapshot.files(table)]

    def table(self, table: str) -> pa.Table:
        """A whole table in memory, with words spelt out and counts summed over segments."""
        self._require_table(table)
        return pa.concat_tables(spelt_out(self.root, self.snapshot, self.lexicon.vocabulary, table))

    def _require_table(self, table: str) -> None:
        if table not in STAGE_OF:
            raise CcdsError(f"unknown table {table!r}; choose from {', '.join(STAGE_OF)}")
        self.snapshot.require(STAGE_OF[table], self.root)

    def _score(
        self,
        pairs: list[tuple[str, str]],
        model: str | None,
        measure: str | None,
        shape: str | None,
    ) -> Scored:
        self.snapshot.require("build", self.root)
        for number, pair in enumerate(pairs):
            if isinstance(pair, str) or len(pair) != 2 or not all(isinstance(x, str) for x in pair):
                raise CcdsError(f"pair {number} must be two strings, not {pair!r}")
        shapes = [check_shape(shape)] * len(pairs)
        dataset = Dataset("", [p for p, _ in pairs], [h for _, h in pairs], shapes=shapes)
        return score_dataset(self.lexicon, dataset, [scorer(model, measure)], self.settings.score)

    def _counted(self, text: str) -> int:
        """A word's id, or -1 if it never occurs and so has no counts."""
        word = self.read_word(text)
        found = self.lexicon.vocabulary.find(word)
        if found is not None and not self.lexicon.vocabulary.counted[found]:
            raise CcdsError(f"{word} is not a content word, so its windows were not counted")
        return -1 if found is None else found

    def _context(self, text: str) -> int | None:
        word = self.read_word(text)
        found = self.lexicon.vocabulary.find(word)
        if found is not None and found not in self.lexicon.counts.basis:
            raise CcdsError(f"{word} is not in the basis, so it was not counted as a context")
        return found
