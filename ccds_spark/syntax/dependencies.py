"""Find subjects, objects and modified nouns in dependency trees.

The labels may be those of UD, Stanford, spaCy (ClearNLP, and TIGER for German) or ukWaC.
"""

from collections.abc import Collection, Sequence
from enum import IntEnum, auto

import numpy as np
import pyarrow as pa

from ccds_spark._util.arrays import Bools, Ints, spans
from ccds_spark._util.strings import matches
from ccds_spark.errors import CcdsError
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

_OTHER_LABELS = (
    # UD
    "acl advcl advmod appos case cc ccomp clf compound cop csubj dep det discourse dislocated expl",
    "fixed flat goeswith iobj list mark nmod nsubj:outer nummod obl orphan parataxis reparandum",
    "root vocative xcomp",
    # Stanford, UD 1 and ClearNLP
    "abbrev acomp agent attr complm csubjpass dative foreign hmod hyph infmod intj meta mwe name",
    "neg nn nounmod npadvmod npmod num number oprd partmod pcomp pobj poss possessive preconj",
    "predet prep prepc prt purpcl quantmod ref rel remnant subtok tmod vmod xsubj",
    # ukWaC, and the CoNLL shared tasks
    "adv appo bnf dir dtv exp ext extr gap im lgs loc mnr pmod posthon prd prn prp put sbar suffix",
    "title tmp voc",
    # TIGER
    "ac adc ag ams app avc cm cp cvc da dh dm ep ju mo ng nk nmc oa2 oc og op par pd pg ph pm pnc",
    "re rs sbp sp svp uc vo",
)
_LABELS = {
    _Role.OTHER: " ".join(_OTHER_LABELS),
    _Role.SUBJECT: "nsubj sbj sb sub subj",
    _Role.PASSIVE_SUBJECT: "nsubj:pass nsubjpass",
    _Role.OBJECT: "obj dobj oa",
    _Role.AUXILIARY: "aux",
    _Role.PASSIVE_AUXILIARY: "aux:pass auxpass",
    _Role.CHAIN: "vc",
    _Role.PARTICIPLE_CHAIN: PARTICIPLE_CHAIN,
    _Role.MODIFIER: "amod",
    _Role.RELATIVE_CLAUSE: "acl:relcl relcl rcmod rc",
    _Role.CONJUNCT: "conj coord cd cj",
    _Role.PUNCTUATION: "punct p",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split()}
_RELATIVE_PRONOUNS = ("who", "whom", "which", "that", "der", "welcher")
# "The day she left" has no object.
_CIRCUMSTANCES = ("time", "day", "night", "week", "year", "moment", "way", "reason", "place")
_MAX_UNKNOWN = 0.1  # the share of a file's possible arguments that may have an unknown label
_MAX_STEPS = 32  # along a chain of auxiliaries or conjuncts; a damaged tree may have cycles


def arcs_from_dependencies(
    vocabulary: pa.StringArray,
    tokens: Ints,
    offsets: Ints,
    heads: Ints,
    labels: pa.DictionaryArray,
    origins: Sequence[str] = ("the parser",),
    origin_of: Ints | None = None,
) -> Arcs:
    """`heads` holds each token's head as a position in the batch, or -1.

    Labels of an unknown scheme are an error. It names one of the `origins`, among which
    `origin_of` gives each sentence's.
    """
    trees = _Trees(vocabulary, tokens, offsets, heads, labels)
    if trees.unknown.any():
        sentences = np.zeros(len(offsets) - 1, int) if origin_of is None else origin_of
        names, origin = np.unique(origins, return_inverse=True)
        _check_labels(trees, labels, names, np.repeat(origin[sentences], np.diff(offsets)))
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


def _check_labels(
    trees: "_Trees", labels: pa.DictionaryArray, origins: np.ndarray, origin: Ints
) -> None:
    """Refuse an origin whose unknown labels would lose arguments. A rare odd one does no harm."""
    under_verb = trees.is_noun & (trees.is_verb | trees.is_auxiliary)[trees.heads]
    possible = trees.attached & (under_verb | (trees.is_adjective & trees.is_noun[trees.heads]))
    lost = np.bincount(origin, possible & trees.unknown)
    for faulty in np.flatnonzero(lost > _MAX_UNKNOWN * np.bincount(origin, possible)):
        names = sorted(set(labels.filter(trees.unknown & (origin == faulty)).to_pylist()))
        raise CcdsError(
            f"{origins[faulty]}: unknown relation names, among which subjects and objects cannot "
            f"be found: {', '.join(map(repr, names[:40]))}; use those of UD, Stanford, spaCy, "
            "TIGER or ukWaC"
        )


def _role(label: str) -> _Role | None:
    """None if the label is unknown. `obl:tmod`, `prep_of` and `LOC-PRD` go by their start."""
    label = label.lower()
    if role := _ROLES.get(label) or _ROLES.get(label.partition(":")[0]):
        return role
    first = label.replace("_", "-").partition("-")[0]
    return _Role.OTHER if _ROLES.get(first) in (_Role.OTHER, _Role.CONJUNCT) else None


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
        self.attached = attached = (heads >= 0) & (sentences[heads] == sentences)
        self.heads = heads.astype(np.int64)
        self.is_noun = self._matches("/(NOUN|PROPN)$")
        self.is_verb = self._matches("/VERB$")
        self.is_auxiliary = self._matches("/AUX$")
        self.is_adjective = self._matches("/ADJ$")

        names, codes = labels.dictionary.to_pylist(), labels.indices.to_numpy()
        self.roles = np.array([_role(name) or _Role.OTHER for name in names], np.int8)[codes]
        self.unknown = attached & np.array([not _role(name) for name in names], bool)[codes]
        # ukWaC has one label for all that modifies a noun. UD's `nmod` is another thing.
        loose = np.array([name == "NMOD" for name in names], bool)[codes]
        self.roles[loose & self.is_adjective] = _Role.MODIFIER
        self.roles[loose & (self.is_verb | self.is_auxiliary)] = _Role.RELATIVE_CLAUSE
        # So has TIGER, whose `oc` is a verb under an auxiliary or a clause under any other verb.
        kernel, clausal = (
            np.array([name.lower() == label for name in names], bool)[codes]
            for label in ("nk", "oc")
        )
        self.roles[kernel & self.is_adjective] = _Role.MODIFIER
        self.roles[clausal & self.is_auxiliary[self.heads]] = _Role.CHAIN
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
        return (
            np.concatenate([np.arange(len(arguments)), owner]),
            np.concatenate([arguments, later[spans(start, counts)]]),
        )

    def _passives(self) -> Bools:
        passive = self._dependent(_Role.PASSIVE_SUBJECT, _Role.PASSIVE_AUXILIARY) >= 0
        participles = self._with(_Role.PARTICIPLE_CHAIN)
        passive[participles] = self._has_lemma(("be", "get"))[self.heads[participles]]
        # German's "werden" makes the passive, and also the future, which may keep an object.
        chained = self._with(_Role.CHAIN)
        if len(chained):
            verbs = self.main_verb[chained[self._has_lemma(("werden",))[self.heads[chained]]]]
            passive[verbs] = self._dependent(_Role.OBJECT)[verbs] < 0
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
