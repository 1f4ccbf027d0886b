"""Find subjects, objects and modified nouns in dependency trees.

The labels may be those of UD, Stanford, spaCy (ClearNLP) or ukWaC.
"""

from collections.abc import Collection
from enum import IntEnum, auto

import numpy as np
import pyarrow as pa

from ccds_spark._util.arrays import Bools, Ints
from ccds_spark._util.strings import matches
from ccds_spark.syntax.sentences import Arcs
from ccds_spark.syntax.words import Relation


class _Role(IntEnum):
    OTHER = auto()
    SUBJECT = auto()
    PASSIVE_SUBJECT = auto()
    OBJECT = auto()
    AUXILIARY = auto()
    PASSIVE_AUXILIARY = auto()
    CHAIN = auto()  # a verb under its auxiliary
    PARTICIPLE_CHAIN = auto()  # the same, for a past participle
    MODIFIER = auto()
    RELATIVE_CLAUSE = auto()
    CONJUNCT = auto()
    PUNCTUATION = auto()


PARTICIPLE_CHAIN = "vc:participle"
"""ukWaC shows a passive only in the fine tag, so its reader gives such a `VC` this label."""

_LABELS = {
    _Role.OTHER: "nsubj:outer",
    _Role.SUBJECT: "nsubj sbj",
    _Role.PASSIVE_SUBJECT: "nsubj:pass nsubjpass",
    _Role.OBJECT: "obj dobj",
    _Role.AUXILIARY: "aux",
    _Role.PASSIVE_AUXILIARY: "aux:pass auxpass",
    _Role.CHAIN: "vc",
    _Role.PARTICIPLE_CHAIN: PARTICIPLE_CHAIN,
    _Role.MODIFIER: "amod",
    _Role.RELATIVE_CLAUSE: "acl:relcl relcl rcmod",
    _Role.CONJUNCT: "conj coord",
    _Role.PUNCTUATION: "punct p",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split()}
_RELATIVE_PRONOUNS = ("who", "whom", "which", "that")
# "The day she left" has no object.
_CIRCUMSTANCES = ("time", "day", "night", "week", "year", "moment", "way", "reason", "place")
_MAX_STEPS = 32  # along a chain of auxiliaries or conjuncts; a damaged tree may have cycles


def arcs_from_dependencies(
    vocabulary: pa.StringArray, tokens: Ints, offsets: Ints, heads: Ints, labels: pa.DictionaryArray
) -> Arcs:
    """`heads` holds each token's head as a position in the batch, or -1."""
    trees = _Trees(vocabulary, tokens, offsets, heads, labels)
    verbs, arguments, relations = trees.verb_arguments()
    arc, arguments = trees.with_conjuncts(arguments)
    links = zip((verbs[arc], arguments, relations[arc]), trees.adjectives(), strict=True)
    predicates, nouns, relations = (np.concatenate(pair) for pair in links)
    kept = np.flatnonzero(trees.is_noun[nouns])
    # Sort, and drop the repeats.
    kept = kept[np.unique(predicates[kept] * len(tokens) + nouns[kept], return_index=True)[1]]
    return Arcs(
        predicates[kept].astype(np.int32),
        nouns[kept].astype(np.int32),
        relations[kept].astype(np.int8),
    )


def _role(label: str) -> _Role:
    label = label.lower()
    return _ROLES.get(label) or _ROLES.get(label.partition(":")[0], _Role.OTHER)


def _follow(steps: Ints) -> Ints:
    """Where each position ends up, if position i leads to `steps[i]`."""
    moving = np.flatnonzero(steps != np.arange(len(steps)))
    for _ in range(_MAX_STEPS.bit_length()):
        steps[moving] = steps[steps[moving]]
    return steps


class _Trees:
    """The trees of a batch, as arrays with an entry for each token."""

    def __init__(
        self,
        vocabulary: pa.StringArray,
        tokens: Ints,
        offsets: Ints,
        heads: Ints,
        labels: pa.DictionaryArray,
    ) -> None:
        self.vocabulary, self.tokens = vocabulary, tokens
        sentences = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
        attached = (heads >= 0) & (sentences[heads] == sentences)
        self.heads = heads.astype(np.int64)
        self.is_noun = self._matches("/(NOUN|PROPN)$")
        self.is_verb = self._matches("/VERB$")
        self.is_adjective = self._matches("/ADJ$")

        names, codes = labels.dictionary.to_pylist(), labels.indices.to_numpy()
        self.roles = np.array([_role(name) for name in names], np.int8)[codes]
        # ukWaC has one label for all that modifies a noun. UD's `nmod` is another thing.
        loose = np.array([name == "NMOD" for name in names], bool)[codes]
        self.roles[loose & self.is_adjective] = _Role.MODIFIER
        self.roles[loose & self._matches("/(VERB|AUX)$")] = _Role.RELATIVE_CLAUSE
        self.roles[~attached] = _Role.OTHER

        chained = self._with(_Role.CHAIN, _Role.PARTICIPLE_CHAIN)
        self.main_verb: Ints = np.arange(len(tokens))
        self.main_verb[self.heads[chained]] = chained
        self.main_verb = _follow(self.main_verb)
        self.conjuncts = self._with(_Role.CONJUNCT)
        self.first_conjunct: Ints = np.arange(len(tokens))
        self.first_conjunct[self.conjuncts] = self.heads[self.conjuncts]
        self.first_conjunct = _follow(self.first_conjunct)

    def verb_arguments(self) -> tuple[Ints, Ints, Ints]:
        subject = self._dependent(_Role.SUBJECT, _Role.PASSIVE_SUBJECT)
        object_ = self._dependent(_Role.OBJECT)
        passive = self._passives()
        antecedent = np.full(len(self.tokens), -1)
        clauses = self._with(_Role.RELATIVE_CLAUSE)
        antecedent[self.main_verb[clauses]] = self.heads[clauses]
        is_relative = self._has_lemma(_RELATIVE_PRONOUNS)

        gaps = self._object_gaps(self.main_verb[clauses], subject, antecedent)
        gaps = gaps[~passive[gaps] & ~is_relative[subject[gaps]]]
        object_[gaps] = antecedent[gaps]
        for argument in subject, object_:  # "The dog that barked": the dog barked.
            replaced = (argument >= 0) & is_relative[argument] & (antecedent >= 0)
            argument[replaced] = antecedent[replaced]
        self._share_subjects(subject, object_, passive)

        with_subject = np.flatnonzero(self.is_verb & (subject >= 0))
        with_object = np.flatnonzero(self.is_verb & (object_ >= 0))
        relations = np.where(passive[with_subject], Relation.OBJECT, Relation.SUBJECT)
        return (
            np.concatenate([with_subject, with_object]),
            np.concatenate([subject[with_subject], object_[with_object]]),
            np.concatenate([relations, np.full(len(with_object), Relation.OBJECT)]),
        )

    def adjectives(self) -> tuple[Ints, Ints, Ints]:
        first = self.first_conjunct
        found = np.flatnonzero(self.is_adjective & (self.roles[first] == _Role.MODIFIER))
        return found, self.heads[first[found]], np.full(len(found), Relation.MODIFIED)

    def with_conjuncts(self, arguments: Ints) -> tuple[Ints, Ints]:
        """The arguments and their conjuncts, each with the index of its argument."""
        later = self.conjuncts[np.argsort(self.first_conjunct[self.conjuncts], kind="stable")]
        start = np.searchsorted(self.first_conjunct[later], arguments)
        counts = np.searchsorted(self.first_conjunct[later], arguments, "right") - start
        counts = np.minimum(counts, _MAX_STEPS)
        owner = np.repeat(np.arange(len(arguments)), counts)
        rank = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
        return (
            np.concatenate([np.arange(len(arguments)), owner]),
            np.concatenate([arguments, later[start[owner] + rank]]),
        )

    def _passives(self) -> Bools:
        passive = self._dependent(_Role.PASSIVE_SUBJECT, _Role.PASSIVE_AUXILIARY) >= 0
        participles = self._with(_Role.PARTICIPLE_CHAIN)
        passive[participles] = self._has_lemma(("be", "get"))[self.heads[participles]]
        return passive

    def _object_gaps(self, verbs: Ints, subject: Ints, antecedent: Ints) -> Ints:
        """The verbs of relative clauses such as "the book she read", which lack only an object."""
        busy = self._dependent(_Role.OTHER, _Role.OBJECT) >= 0
        circumstance = self._has_lemma(_CIRCUMSTANCES)[antecedent[verbs]]
        return verbs[(subject[verbs] >= 0) & ~busy[verbs] & ~circumstance]

    def _share_subjects(self, subject: Ints, object_: Ints, passive: Bools) -> None:
        """In "dogs bark and bite", dogs bite."""
        verbs = self.main_verb[self.conjuncts]
        earlier = self.main_verb[self.heads[self.conjuncts]]
        # A verb with no auxiliary or object of its own shares the voice: "was caught and tried".
        bare = (self._dependent(_Role.AUXILIARY)[verbs] < 0) & (verbs == self.conjuncts)
        bare &= object_[verbs] < 0
        for _ in range(_MAX_STEPS):
            heirs = (subject[verbs] < 0) & (subject[earlier] >= 0)
            if not heirs.any():
                break
            subject[verbs[heirs]] = subject[earlier[heirs]]
            passive[verbs[heirs & bare]] |= passive[earlier[heirs & bare]]

    def _with(self, *roles: _Role) -> Ints:
        return np.flatnonzero(np.isin(self.roles, roles) & (self.heads >= 0))

    def _dependent(self, *roles: _Role) -> Ints:
        """For each main verb, a dependent in one of the roles, or -1."""
        found = np.full(len(self.tokens), -1)
        dependents = self._with(*roles)
        found[self.main_verb[self.heads[dependents]]] = dependents
        return found

    def _has_lemma(self, lemmas: Collection[str]) -> Bools:
        return self._matches(f"^({'|'.join(lemmas)})/[A-Z]+$")

    def _matches(self, pattern: str) -> Bools:
        return matches(self.vocabulary, pattern)[self.tokens]
