"""Ask a store questions, without Spark or Java."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
import pyarrow as pa

from ccds_spark._util import files
from ccds_spark._util.arrays import Floats
from ccds_spark.answers.entailment import Entailment, answer
from ccds_spark.answers.explanations import Explanation, explain
from ccds_spark.answers.hits import Hits, hits
from ccds_spark.answers.relation import RelationAnswer, relation_answer, relation_labels
from ccds_spark.answers.suggestions import suggesting
from ccds_spark.answers.word_profile import WordProfile, profile
from ccds_spark.composition import diagrams, verbs
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.composition.sentences import read_texts
from ccds_spark.config import Overrides, Settings
from ccds_spark.datasets.knowledge import open_knowledge
from ccds_spark.errors import CcdsError, Reason, Unscorable
from ccds_spark.lexicon import densities
from ccds_spark.lexicon.interface import DensityKind
from ccds_spark.lexicon.stored import StoredLexicon
from ccds_spark.measures.association import Weighting
from ccds_spark.relations import network
from ccds_spark.relations.word_relations import WordRelations
from ccds_spark.scoring.interface import Pair, Scorer
from ccds_spark.scoring.scores import Scores, read_pairs, score_pairs
from ccds_spark.scoring.selection import MeasureChoice, ModelChoice, scorer
from ccds_spark.search.index import SentenceIndex
from ccds_spark.search.searcher import Searcher, check_search
from ccds_spark.store.folder import Store
from ccds_spark.store.snapshot import Snapshot
from ccds_spark.syntax.parsers import load_parser
from ccds_spark.syntax.phrases.reader import read_word
from ccds_spark.syntax.phrases.shapes import check_shape
from ccds_spark.syntax.words import Relation, split
from ccds_spark.versions import usable

if TYPE_CHECKING:
    from discopy.grammar.pregroup import Diagram


class Model:
    """One snapshot of a store.

    A word is `lemma/TAG`. One without a tag stands for its commonest reading. The examples
    use `model = Model.open(store)`, for a small store.
    """

    def __init__(self, root: str, snapshot: Snapshot, settings: Settings) -> None:
        self.root, self.snapshot, self.settings = root, snapshot, settings
        self.lexicon = StoredLexicon(root, snapshot, settings.count, settings.density)

    @classmethod
    def open(cls, store: files.Location, settings: Overrides | None = None) -> "Model":
        """Open a store's latest snapshot.

        Args:
            store: A path or a URI.
            settings: Changes to the `score.*` keys.

        Returns:
            A model that stays on this snapshot, whatever refreshes follow.

        >>> Model.open(store, {"score.smoothing": 0.1}).settings.score.smoothing
        0.1
        """
        found = Store(store)
        snapshot = usable(found.latest())
        snapshot.require("ingest", found.root)
        chosen = Settings().override(snapshot.settings).override(settings or {})
        for key, value in chosen.flatten().items():
            fixed = not key.startswith(("score.", "ingest.", "refresh."))
            if fixed and value != snapshot.settings.get(key, value):
                raise CcdsError(
                    f"{found.root} was made with {key}={snapshot.settings[key]}; to change that, "
                    "give the setting to `ccds-spark run`"
                )
        model = cls(found.root, snapshot, chosen)
        if settings:
            model.meanings()  # A file that the settings name is checked now, not in a Spark task.
        return model

    def __repr__(self) -> str:
        return f"Model({self.root!r}, snapshot {self.snapshot.number})"

    def __reduce__(self) -> tuple[type, tuple]:
        """A model goes to a task without its caches."""
        return Model, (self.root, self.snapshot, self.settings)

    @property
    def provenance(self) -> dict[str, int | str | None]:
        """The snapshot and frame, which every output names.

        >>> list(model.provenance)
        ['snapshot', 'frame']
        """
        frame = self.snapshot.frame
        return {"snapshot": self.snapshot.number, "frame": frame.id if frame else None}

    # Entailment

    def entails(
        self,
        premise: str,
        hypothesis: str,
        model: ModelChoice | None = None,
        measure: MeasureChoice | None = None,
        shape: str | None = None,
    ) -> Entailment:
        """Say whether one text entails or contradicts another, or raise `Unscorable`.

        Args:
            premise, hypothesis: Sentences, or bare phrases. In a phrase, a tag such as `sign/VERB`
                chooses a word's reading.
            model: A built-in model's name, your own `PhraseModel` or `Scorer`, or the import path
                of one. Without it, the default scorer answers.
            measure: Likewise a `Measure`. Without it, the model's usual one is taken.
            shape: How to read untagged text, such as "vo" or "noun".

        Returns:
            The label with its proof, and the scores and verdicts in both directions.

        >>> answer = model.entails("No dog is barking", "No old dog is barking")
        >>> print(answer.label, answer.proof[0], answer.proof[0].polarity)
        entailment insert "old" downward
        >>> answer = model.entails("sign contract", "write agreement")
        >>> answer.premise, 0 <= answer.score <= 1
        ('sign/VERB contract/NOUN', True)
        """
        return self._answer(premise, hypothesis, scorer(model, measure), shape)[1]

    def explain(
        self,
        premise: str,
        hypothesis: str,
        model: ModelChoice | None = None,
        measure: MeasureChoice | None = None,
        shape: str | None = None,
        quotes: bool = True,
    ) -> Explanation:
        """Answer as `entails` does, for the same arguments, and print with the proof.

        With `quotes`, it shows sentences of the corpus too.

        Returns:
            The answer, with `observed`: patterns, contexts and quotes for each word that changes.

        >>> model.explain("dogs", "animals").observed[0].hypothesis
        'animal/NOUN'
        """
        pair, found = self._answer(premise, hypothesis, scorer(model, measure), shape)
        return explain(self.lexicon, self._sentences if quotes else None, pair, found)

    def score_pairs(
        self,
        pairs: Iterable[tuple[str, str]],
        model: ModelChoice | None = None,
        measure: MeasureChoice | None = None,
        shape: str | None = None,
    ) -> Floats:
        """Score many pairs, much more quickly than a loop over `entails` would.

        Args:
            pairs: Each is a premise and a hypothesis.
            model, measure, shape: As for `entails`.

        Returns:
            A score for each pair. One with no score gets NaN, and `entails` says why.

        >>> np.isnan(model.score_pairs([("dog", "animal"), ("dog", "")])).tolist()
        [False, True]
        """
        return self._score(pairs, scorer(model, measure), shape).values

    def label_pairs(
        self,
        pairs: Iterable[tuple[str, str]],
        model: ModelChoice | None = None,
        shape: str | None = None,
    ) -> list[str | None]:
        """Label many pairs, as quickly as `score_pairs` scores them.

        Args:
            pairs: Each is a premise and a hypothesis.
            model, shape: As for `entails`.

        Returns:
            "entailment", "contradiction" or "neutral" for each pair; or None, where there is no
            score, or the scorer gives no labels.

        >>> model.label_pairs([("An old dog is barking", "No dog is barking"), ("dog", "")])
        ['contradiction', None]
        """
        return self._score(pairs, scorer(model), shape).labels.tolist()

    def search(
        self, claim: str, top: int = 20, label: str | None = None, limit: int | None = None
    ) -> Hits:
        """Find the corpus's sentences that entail a claim, or contradict it.

        Args:
            claim: A sentence.
            top: The most hits to return.
            label: "entailment" or "contradiction", to find only those.
            limit: The most sentences to score; by default 200, or ten times `top` if that is more.

        Returns:
            The hits, best first. Each has its `text`, `source`, `document`, `label`, `score` and
            `proof`. If `stopped_early`, a higher `limit` may find more or better ones.

        >>> [hit] = model.search("An aardvark slept.")
        >>> hit.text, hit.label, hit.score
        ('An aardvark slept.', 'entailment', 1.0)
        """
        check_search(self.root, self.snapshot, top, label, limit)
        if not isinstance(claim, str):
            raise CcdsError(f"a claim is one string, not {claim!r:.60}")
        words = self.meanings()  # Its parses are of no use to the next search.
        return hits(claim, self._searcher.search(claim, words, top, label, limit), words)

    # Relations

    def relate(self, first: str, second: str, shape: str | None = None) -> RelationAnswer:
        """Say how two words or compounds relate, or raise `Unscorable` with the reason why not.

        Args:
            first, second: Plain text, such as "hot", "lung cancer" or "sign/VERB".
            shape: The part of speech of untagged words, such as "noun" or "adjective".

        Returns:
            The likeliest `label`, the `probabilities` of all seven, and the `evidence`. With
            "hypernym" the second word is the more general; with "part-of" the first is the part.

        >>> found = model.relate("dogs", "dog")
        >>> found.label, found.probabilities["synonym"]
        ('synonym', 1.0)
        """
        [pair] = self._read([(first, second)], shape)
        with suggesting(self.lexicon):
            return relation_answer(self._relations, pair)

    def relate_pairs(
        self, pairs: Iterable[tuple[str, str]], shape: str | None = None
    ) -> list[str | None]:
        """Return the label that `relate` gives each of many `pairs`, or None where it has none.

        >>> model.relate_pairs([("dog", "dog"), ("dog", "unicorn")])
        ['synonym', None]
        """
        return relation_labels(self._relations, self._read(pairs, shape))

    # Meanings

    def meanings(self) -> WordMeanings:
        """Return the `words` that models and scorers are given, to try your own by hand.

        >>> model.meanings().vector("dog/NOUN").dtype
        dtype('float64')
        """
        return WordMeanings(self.lexicon, self.settings.score, self._relations)

    def read_word(self, text: str) -> str:
        """Return the `lemma/TAG` that `text` stands for, or the text itself if it is unknown.

        >>> model.read_word("Dogs")
        'dog/NOUN'
        """
        lemma, tag = split(text)
        if tag:
            return f"{lemma.lower()}/{tag}"
        try:
            return read_word(self.meanings(), text)
        except Unscorable:
            return text  # The caller knows whether an unseen word is an error, or a count of 0.

    def word(self, word: str, top: int = 8) -> WordProfile:
        """Show what the store knows of one word.

        Args:
            word: A word, tagged or not.
            top: The length of each list.

        Returns:
            Its contexts, entropy, eigenvectors, and the words that it is related to.

        >>> len(model.word("dog", top=3).neighbours)
        3
        """
        self.snapshot.require("build", self.root)
        if top < 1:
            raise CcdsError(f"top must be at least 1, not {top}")
        with suggesting(self.lexicon):
            return profile(
                self.lexicon, self._relations, self._sentences, self.read_word(word), top
            )

    def vector(self, word: str) -> Floats:
        """Return the reduced vector of `word`.

        >>> model.vector("dog").shape == (model.settings.space.dimensions,)
        True
        """
        return self.lexicon.vector(self.read_word(word)).copy()

    def weights(self, word: str, weighting: Weighting = "ppmi") -> Floats:
        """Return how strongly a word is associated with each word of `basis`.

        Args:
            word: A word, tagged or not.
            weighting: "ratio", "log-ratio", "ppmi" or "lmi".

        >>> len(model.weights("dog", "lmi")) == len(model.basis)
        True
        """
        return self.lexicon.weights(self.read_word(word), weighting)

    def density(self, word: str, kind: DensityKind = "context", normalise: bool = True) -> Floats:
        """Return a word's density matrix in the reduced space.

        Args:
            word: A word, tagged or not.
            kind: "context", "correlation", "gram" or "hyponym"; or "operator", for the model
                `density`, which has a space of its own.
            normalise: Whether to scale it to trace 1. An operator's scale is its breadth.

        >>> print(model.density("dog").trace().round(6))
        1.0
        """
        matrix = self.lexicon.density(self.read_word(word), kind).astype(np.float64)
        if normalise and not matrix.any():
            raise Unscorable(f"the {kind} density of {word} is zero, as it has no contexts")
        return matrix / matrix.trace() if normalise else matrix

    def diagram(self, text: str) -> "Diagram":
        """Parse a text, and return its DisCoPy pregroup diagram. This needs `ccds-spark[diagrams]`.

        Args:
            text: A sentence, which reduces to s, or a noun phrase, which reduces to n. Punctuation
                is left out, and several sentences are joined as if by "and".

        >>> found = model.diagram("The dog that barked chased a cat")
        >>> print(found.cod, found.boxes[2].name, found.boxes[2].cod)
        s that n.r @ n @ s.l @ n
        """
        derivation = read_texts([text], load_parser(self.settings.score.parser))[text]
        if isinstance(derivation, Reason):
            raise Unscorable(derivation)
        return diagrams.diagram(derivation)

    def correlations(
        self,
        word: str,
        contexts: Sequence[str],
        kind: Literal["correlation", "gram"] = "correlation",
    ) -> Floats:
        """Return a word's unnormalised matrix of direct correlations.

        Args:
            word: A word, tagged or not.
            contexts: Distinct basis words, which name the rows and the columns.
            kind: Whether the diagonal dominates its row, or makes the matrix Σ xxᵀ.

        >>> model.correlations("dog", ["chase", "cat"]).shape
        (2, 2)
        """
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
        """Return the matrix diag(v) · Σ nnᵀ of a verb or an adjective.

        Args:
            word: The verb, or the adjective, whose sum is over the nouns that it modifies.
            arguments: Which of a verb's nouns are summed.

        >>> model.tensor("sign/VERB", "object").ndim
        2
        """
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
        """The words that get vectors, commonest first.

        >>> "dog/NOUN" in model.targets
        True
        """
        return self.lexicon.targets

    @property
    def basis(self) -> Sequence[str]:
        """The context words, commonest first.

        >>> "the/DET" in model.basis
        False
        """
        return self.lexicon.basis

    def frequency(self, word: str) -> int:
        """Return how often `word` occurs in the corpus.

        >>> model.frequency("aardvark"), model.frequency("unicorn")
        (1, 0)
        """
        return self.lexicon.frequency(self.read_word(word))

    def pair_count(self, word: str, context: str) -> int:
        """Return how often the basis word `context` stands in the window of `word`.

        >>> model.pair_count("yak", "fruit")
        7
        """
        contexts, counts = self.lexicon.counts.of("pairs", self._counted(word))
        return int(counts[contexts == self._context(context)].sum())

    def triple_count(self, word: str, first: str, second: str) -> int:
        """Return how often the basis words `first` and `second` share the window of `word`.

        >>> model.triple_count("dog", "chase", "cat") == model.triple_count("dog", "cat", "chase")
        True
        """
        firsts, seconds, counts = self.lexicon.triples(self._counted(word))
        low, high = sorted(-1 if i is None else i for i in map(self._context, (first, second)))
        return int(counts[(firsts == low) & (seconds == high)].sum())

    # Tables

    def files(self, table: str) -> list[str]:
        """Return the Parquet files of `table`, for Spark or DuckDB. Its folder may hold others.

        >>> model.files("pairs")[0].endswith(".parquet")
        True
        """
        self.snapshot.require_table(table, self.root)
        if table == "densities" and not self.snapshot.files(table):
            raise CcdsError(
                "density matrices are summed on demand, and none is stored; run `ccds-spark export "
                "densities --out FILE.parquet`, or `build` with density.stored_words=all"
            )
        root = files.for_glob_readers(self.root)
        return [f"{root}/{file.path}" for file in self.snapshot.files(table)]

    def table(self, table: str) -> pa.Table:
        """Return all of `table` in memory, with words spelt out and counts summed over segments.

        >>> model.table("pairs").column_names
        ['word', 'context', 'count']
        """
        return pa.concat_tables(self.lexicon.pieces(table))

    @cached_property
    def _sentences(self) -> SentenceIndex:
        return SentenceIndex(self.root, self.snapshot)

    @cached_property
    def _searcher(self) -> Searcher:
        return Searcher(self._sentences, self.lexicon.vocabulary, self._relations)

    @cached_property
    def _relations(self) -> WordRelations:
        settings = self.settings.score
        weights = network.load(settings.weights) if settings.weights else None
        knowledge = open_knowledge(settings.knowledge)
        return WordRelations(lambda: self.lexicon.profiles, weights, knowledge)

    def _read(
        self, pairs: Iterable[tuple[str, str]], shape: str | None, sentences: bool = True
    ) -> list[Pair]:
        self.snapshot.require("build", self.root)
        pairs, shape = list(pairs), check_shape(shape)
        for number, pair in enumerate(pairs):
            if isinstance(pair, str) or len(pair) != 2 or not all(isinstance(x, str) for x in pair):
                raise CcdsError(f"pair {number} must be two strings, not {pair!r}")
        return read_pairs(self.meanings(), ((*pair, shape) for pair in pairs), sentences)

    def _score(self, pairs: Iterable[tuple[str, str]], chosen: Scorer, shape: str | None) -> Scores:
        read = self._read(pairs, shape, sentences=not chosen.reads_sentences)
        return score_pairs([chosen], read, self.meanings())[chosen.info]

    def _answer(
        self, premise: str, hypothesis: str, chosen: Scorer, shape: str | None
    ) -> tuple[Pair, Entailment]:
        texts = (premise, hypothesis), (hypothesis, premise)
        pair, reverse = self._read(texts, shape, sentences=not chosen.reads_sentences)
        with suggesting(self.lexicon):
            return pair, answer(chosen, pair, reverse, self.meanings())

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
