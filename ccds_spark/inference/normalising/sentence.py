"""A tree that is being read."""

import unicodedata
from itertools import pairwise

from ccds_spark.inference.forms import Form, join
from ccds_spark.inference.normalising.determiners import find_determiners
from ccds_spark.inference.signatures.determiners import INDEFINITE_PRONOUNS, RELATIVE_PRONOUNS
from ccds_spark.inference.signatures.prepositions import EXCLUDING, SPATIAL
from ccds_spark.syntax.trees import Tree

_SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer", "csubj", "csubj:pass")
_FUNCTIONAL = {"aux", "aux:pass", "cop", "case", "mark"}
_SYMBOLS = ("Sm", "Sc", "So", "No")  # Unicode's categories, as of ±, £, an emoji and ½


class Sentence:
    """Words are named by their positions. One that has been given its meaning is taken out of
    `children`, as determiners and punctuation are from the start.
    """

    def __init__(self, tree: Tree) -> None:
        self.lemmas, self.tags, self.fine_tags = tree.lemmas, tree.tags, tree.fine_tags
        self.forms, self.heads = tree.forms, tree.heads
        self.labels = labels = list(tree.labels)
        self.words = [form.lower() for form in tree.forms]
        ignored = _not_only(self.words) if "only" in self.words else ()
        self.determiners, nouns = find_determiners(tree, self.words)
        self.subjects: dict[int, int] = {}
        self.conditions: set[int] = set()  # the heads of the subordinate clauses read so far
        self.read: set[int] = set()  # the nouns that are in the form so far
        self.restricting: set[int] = set()  # the nouns of phrases that say where a rule holds
        self.children: list[list[int]] = [[] for _ in labels]
        for position, head in enumerate(tree.heads):
            label = labels[position]
            if head < 0 or position in nouns or position in ignored:
                continue
            if label in _SUBJECTS and head not in self.subjects:
                self.subjects[head] = position
                continue
            head = nouns.get(head, head)
            if label in ("punct", "fixed", "advmod"):
                head = self._place_small_word(position, head)
            if head != position:
                self.children[head].append(position)
        self._present = {
            *labels,
            "nmod",
            "case",
            "parataxis",
        }  # Most labels are absent from most sentences.
        if "conj" in self._present:
            self._mend_conjuncts()

    def _place_small_word(self, word: int, head: int) -> int:
        """The head of a mark or an adverb, or the word itself if it says nothing."""
        labels = self.labels
        if labels[word] == "punct":
            if unicodedata.category(self.words[word][0]) not in _SYMBOLS:
                return word
            labels[word] = "symbol"
        elif self.lemmas[word] == "not":  # "so as not to"
            labels[word] = "advmod"
        if labels[word] != "advmod":
            return head
        if " ".join(self.words[word : word + 2]) in SPATIAL and labels[word + 1 :][:1] == ["case"]:
            noun = self.heads[word + 1]
            if self.heads[noun] != word:  # "close to"
                labels[word] = "case"
                return noun
        return self.heads[head] if labels[head] in _FUNCTIONAL else head

    def _is_exception(self, head: int, conjunct: int) -> bool:
        """As in *every student but Tom*, and *anything but happy*."""
        if self.marker(conjunct, "case") == "but":
            return True
        if self.marker(conjunct, "cc") != "but" or conjunct in self.subjects:
            return False
        determiner = self.determiners.get(head)
        is_total = determiner and (
            determiner.negation or determiner.quantifier.force == "universal"
        )
        return bool(is_total) or self.words[head] in INDEFINITE_PRONOUNS

    def _is_stray_clause(self, head: int, conjunct: int) -> bool:
        """A clause with a subject of its own is no conjunct of what only describes a noun."""
        own, first = self.subjects.get(conjunct), self.subjects.get(head)
        if own is None or self.words[own] in RELATIVE_PRONOUNS or self.labels[head][:3] != "acl":
            return False
        return first is None or self.words[first] in RELATIVE_PRONOUNS

    def _mend_conjuncts(self) -> None:
        for head, children in enumerate(self.children):
            for conjunct in [child for child in children if self.labels[child] == "conj"]:
                if self._is_exception(head, conjunct) or self.marker(conjunct, "cc") in EXCLUDING:
                    self.labels[conjunct] = "nmod"
                    for word in self.labelled(conjunct, "cc"):
                        self.labels[word] = "case"
                elif self._is_stray_clause(head, conjunct):
                    self.move([conjunct], head, self.heads.index(-1))
                elif conjunct in self.subjects:
                    # In "he hopes that A and B", B may well be a hope too. A comma says not.
                    clauses = [x for x in self.labelled(head, "ccomp") if head < x < conjunct]
                    ends = [self.words[word - 1] for word in self.labelled(conjunct, "cc")]
                    if clauses and ("," not in ends or self.marker(conjunct, "mark") == "that"):
                        self.move([conjunct], head, clauses[-1])
                elif self.tags[head] == "NOUN":  # "rains and floods that damaged the town"
                    later = [x for x in self.labelled(head, "acl:relcl") if x > conjunct]
                    if conjunct == self.labelled(head, "conj")[-1]:
                        self.move(later, head, conjunct)

    def labelled(self, head: int, *labels: str) -> list[int]:
        if not self.children[head] or self._present.isdisjoint(labels):
            return []
        return [child for child in self.children[head] if self.labels[child] in labels]

    def take(self, head: int, children: list[int]) -> None:
        if children:
            self.children[head] = [child for child in self.children[head] if child not in children]

    def move(self, children: list[int], head: int, new_head: int) -> None:
        self.take(head, children)
        self.children[new_head] = self.children[new_head] + children

    def lost_subjects(self) -> list[int]:
        """Those that reading has passed over, as their heads were not taken for clauses."""
        unread = [word for word in self.subjects.values() if word not in self.read]
        return [word for word in unread if self.tags[word] in ("NOUN", "PROPN")]

    def attach(self, word: int, head: int, label: str) -> None:
        self.move([word], self.heads[word], head)
        self.labels[word] = label
        self._present.add(label)

    def marker(self, head: int, label: str) -> str:
        """A phrase's preposition, for the label "case", or a clause's conjunction, for "mark"."""
        markers = self.labelled(head, label)
        if not markers or (len(markers) == 1 and not self.children[markers[0]]):
            return self.words[markers[0]] if markers else ""
        return " ".join(
            [self.words[x] for at in markers for x in (at, *self.labelled(at, "fixed"))]
        )

    def conjuncts(self, head: int) -> list[int]:
        """The words that are coordinated with this one, after it."""
        found = []
        for child in self.labelled(head, "conj"):
            found += [child, *self.conjuncts(child)]
        return found

    def coordinated(self, conjuncts: list[int], forms: list[Form]) -> Form:
        """*And* binds more tightly than *or*. A comma stands for the next connective."""
        if len(forms) == 1:
            return forms[0]
        groups: list[list[Form]] = [[]]
        connective = "and"
        for conjunct, form in zip(reversed(conjuncts), reversed(forms), strict=True):
            groups[-1].insert(0, form)
            connective = self.marker(conjunct, "cc") or connective
            if connective in ("or", "nor", "/") and conjunct != conjuncts[0]:
                groups.append([])
        return join("or", [join("and", group) for group in reversed(groups)])


def _not_only(words: list[str]) -> tuple[int, ...]:
    """The positions of *not only*, which adds nothing that could be false."""
    starts = [at for at, pair in enumerate(pairwise(words)) if pair == ("not", "only")]
    return (*starts, *(at + 1 for at in starts))
