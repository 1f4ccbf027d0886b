"""From running text, by way of its dependency tree, to a derivation."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ccds_spark.composition.derivations import ARGUMENTS, CONTENT_TAGS, Derivation, Link, Role, leaf
from ccds_spark.errors import Cause, Reason, Unscorable
from ccds_spark.syntax.phrases.bare import is_tagged
from ccds_spark.syntax.repairs import repair
from ccds_spark.syntax.trees import Parser, Tree
from ccds_spark.syntax.words import split

MAX_TOKENS = 150
"""Of a text, which may have several sentences. Composition recurses as deep as they nest."""

_MAX_CHARACTERS = 5000  # so that a far longer text is refused before it is parsed

_ROLES = {
    "nsubj": Role.SUBJECT, "csubj": Role.SUBJECT, "obl:agent": Role.SUBJECT,
    "obj": Role.OBJECT, "nsubj:pass": Role.OBJECT, "csubj:pass": Role.OBJECT,
    "iobj": Role.COMPLEMENT, "ccomp": Role.COMPLEMENT, "xcomp": Role.COMPLEMENT,
    "amod": Role.ADJECTIVE, "conj": Role.CONJUNCT, "parataxis": Role.CONJUNCT,
    **dict.fromkeys(("advmod", "compound", "flat", "nummod"), Role.MODIFIER),
    **dict.fromkeys(("det", "aux", "cop", "expl", "case", "mark", "cc", "fixed"), Role.FUNCTION),
}  # fmt: skip
_NEGATIONS = ("not", "n't", "never")
_RELATIVE_PRONOUNS = ("that", "which", "who", "whom")
_TAGGED_RELATIVE = re.compile(
    r"(\S+/NOUN) (that|which|who) (?:(\S+/NOUN) (\S+/VERB)|(\S+/VERB) (\S+/NOUN))"
)


def read_texts(texts: Iterable[str], parser: Parser) -> dict[str, Derivation | Reason]:
    """Each text's derivation, or why it has none. Its sentences are joined as if by "and"."""
    found: dict[str, Derivation | Reason] = {text: _read_tagged(text) for text in texts}
    too_long = Reason(Cause.TOO_LONG, {"what": "text", "limit": f"{_MAX_CHARACTERS:,} characters"})
    found |= {text: too_long for text in found if len(text) > _MAX_CHARACTERS}
    plain = [text for text in found if len(text) <= _MAX_CHARACTERS and not is_tagged(text)]
    for text, trees in zip(plain, parser(plain) if plain else [], strict=True):
        found[text] = trees.reason if isinstance(trees, Unscorable) else _joined(trees)
    return found


def is_tagged_relative(text: str) -> bool:
    """Whether a text is like `person/NOUN that own/VERB dog/NOUN`, which needs no parser."""
    return _TAGGED_RELATIVE.fullmatch(" ".join(text.split())) is not None


def _read_tagged(text: str) -> Derivation | Reason:
    """A tagged word, or a noun with a tagged relative clause."""
    text = " ".join(text.split())
    if " " not in text and split(text)[1]:
        return leaf(text)
    if not (match := _TAGGED_RELATIVE.fullmatch(text)):
        return Reason(Cause.UNREADABLE, {"shape": "any supported shape", "text": text})
    noun, pronoun, subject, its_verb, verb, object_ = match.groups()
    if subject:
        clause, gap = leaf(its_verb).linked(Link(Role.SUBJECT, leaf(subject), True)), Role.OBJECT
    else:
        clause, gap = leaf(verb).linked(Link(Role.OBJECT, leaf(object_))), Role.SUBJECT
    return leaf(noun).linked(Link(Role.ADJUNCT, clause, marker=leaf(f"{pronoun}/PRON"), gap=gap))


def _joined(trees: list[Tree]) -> Derivation | Reason:
    if sum(len(tree.forms) for tree in trees) > MAX_TOKENS:
        return Reason(Cause.TOO_LONG, {"what": "text", "limit": f"{MAX_TOKENS} tokens"})
    worded = [tree for tree in trees if any(map(str.isalnum, "".join(tree.forms)))]
    if not worded:
        return Reason(Cause.EMPTY)
    first, *rest = (from_tree(repair(tree)) for tree in worded)
    stop = leaf("./PUNCT")
    return first.linked(*(Link(Role.CONJUNCT, each, marker=stop) for each in rest))


def from_tree(tree: Tree) -> Derivation:
    """A projective tree's derivation. Punctuation is left out.

    >>> from ccds_spark.syntax.english.parser import parse
    >>> found = from_tree(parse(["The cat was chased by a dog."])[0][0])
    >>> [(link.role.name, link.dependent.form) for link in found.links]
    [('SUBJECT', 'dog'), ('FUNCTION', 'was'), ('OBJECT', 'cat')]
    """
    converter = _Converter(tree)
    return converter.phrase(tree.root, converter.children[tree.root])


class _Converter:
    def __init__(self, tree: Tree) -> None:
        self.tree, self.words = tree, tree.words()
        every = tree.children()
        self.children = [
            [each for each in own if tree.labels[each] != "punct" or every[each]] for own in every
        ]

    def phrase(self, head: int, dependents: list[int]) -> Derivation:
        """A word with these of its dependents."""
        labels = self.tree.labels
        copula = next((each for each in dependents if labels[each] == "cop" and each < head), None)
        if copula is None or self.children[copula]:
            return self._headed(head, {each: self._link(each, head) for each in dependents})

        # In a pregroup grammar "be" heads its clause, which it does not in a dependency tree.
        outer = [each for each in dependents if each < copula]
        if copula + 1 in dependents and self._role(copula + 1) is Role.NEGATION:
            outer.append(copula + 1)
        links = {each: self._link(each, copula) for each in outer}
        inner = [each for each in dependents if each != copula and each not in outer]
        links[head] = Link(Role.COMPLEMENT, self.phrase(head, inner))
        return self._headed(copula, links)

    def _headed(self, head: int, links: dict[int, Link]) -> Derivation:
        before = [links[each] for each in sorted(links, reverse=True) if each < head]
        after = [links[each] for each in sorted(links) if each > head]
        is_clause = self.tree.tags[head] in ("VERB", "AUX")
        is_clause |= any(link.role in ARGUMENTS for link in links.values())

        # Conjuncts come last, but for verbs that share the subject.
        subjects = [link for link in before if link.role in ARGUMENTS]
        can_share = len(subjects) == 1 and subjects[0].dependent.category == "n"
        early: list[Link] = []
        for link in after:
            if link.role is Role.CONJUNCT:
                if not (can_share and link.marker and _lacks_subject(link.dependent)):
                    break
                link = replace(link, gap=Role.SUBJECT)
            early.append(link)
        ordered = (*early, *before, *after[len(early) :])
        word = self.words[head]
        if self.tree.lemmas[head] in ("be", "have", "do", *_NEGATIONS):  # not content words
            word = f"{self.tree.lemmas[head]}/AUX"
        return Derivation(self.tree.forms[head], word, "s" if is_clause else "n", ordered)

    def _link(self, position: int, head: int) -> Link:
        role, dependents = self._role(position), self.children[position]
        marker = gap = None
        if role not in ARGUMENTS and dependents and (first := dependents[0]) < position:
            if self.tree.labels[position] == "acl:relcl" and self._is_relative_pronoun(first):
                gap = Role.SUBJECT if self.tree.labels[first].startswith("nsubj") else Role.OBJECT
            if gap or (
                self.tree.labels[first] in ("case", "mark", "cc") and not self.children[first]
            ):
                marker, dependents = self._headed(first, {}), dependents[1:]
        return Link(role, self.phrase(position, dependents), position < head, marker, gap)

    def _role(self, position: int) -> Role:
        label, tag = self.tree.labels[position], self.tree.tags[position]
        role = _ROLES.get(label) or _ROLES.get(label.partition(":")[0], Role.ADJUNCT)
        if self.tree.lemmas[position] in _NEGATIONS and role not in ARGUMENTS:
            return Role.NEGATION
        if role is Role.ADJECTIVE and tag != "ADJ":
            return Role.MODIFIER
        return Role.MODIFIER if role is Role.FUNCTION and tag in CONTENT_TAGS else role

    def _is_relative_pronoun(self, position: int) -> bool:
        is_argument = self.tree.labels[position] in ("nsubj", "nsubj:pass", "obj")
        is_alone = not self.children[position]
        return is_argument and is_alone and self.tree.lemmas[position] in _RELATIVE_PRONOUNS


def _lacks_subject(clause: Derivation) -> bool:
    has_subject = any(link.before and link.role in ARGUMENTS for link in clause.links)
    return clause.category == "s" and not has_subject
