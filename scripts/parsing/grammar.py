"""Random sentences with known trees, of the kinds that treebanks lack and people ask about.

They are short statements and captions, rich in quantifiers, negation, relative clauses and
coordination. Their words are drawn at random, so they teach grammar and not meaning.
"""

import random
from dataclasses import dataclass, field

from ccds_spark.syntax.trees import Tree
from parsing.lexicon import Lexicon

UNKNOWN = "_"
"""The label of an arc that only meaning could settle. Training skips it."""

_BEINGS = (
    "man/men woman/women person/people child/children boy girl lady/ladies kid baby/babies guy dog"
    " cat bird horse animal player worker student teacher friend driver singer doctor farmer"
    " company/companies rider cook guard nurse pilot judge bear duck"
)
_COLOURS = "black white red blue green yellow brown orange pink purple grey tan"
_EVERYDAY_ADJECTIVES = f"{_COLOURS} young young old little small"
_NAMES = "John Mary Ann Tom Alice Bob Sue Sam Maria David Emma Paul"
_PREPOSITIONS = (
    "in in in in on on on at at with with with near by from to into through under over behind"
    " beside across along around down up for without inside outside towards onto off past against"
    " during"
)
_DETERMINERS = {
    False: "a " * 6 + "the " * 5 + "every every no no some each any this that another neither",
    True: "the the the the some some all all no no any these those both",
}
_HAVE = {"VB": "have", "VBP": "have", "VBZ": "has", "VBD": "had"}
_NUMBERS = "two two two three three four five six seven ten twenty 2 3 12 100"
_SUBORDINATORS = "if if if because while while as although unless before after since until once"


@dataclass
class Node:
    form: str
    tag: str  # coarse and fine, as in "NOUN NNS"
    plural: bool = False  # whether a verb that agrees with the phrase is plural
    left: list[tuple[str, "Node"]] = field(default_factory=list)
    right: list[tuple[str, "Node"]] = field(default_factory=list)

    def before(self, label: str, child: "Node") -> "Node":
        """Add a dependent at the phrase's left edge."""
        self.left.insert(0, (label, child))
        return self

    def after(self, label: str, child: "Node") -> "Node":
        """Add a dependent at the phrase's right edge."""
        self.right.append((label, child))
        return self

    def tree(self) -> Tree:
        rows: list[tuple[Node, Node | None, str]] = []

        def visit(node: Node, head: Node | None, label: str) -> None:
            for child_label, child in node.left:
                visit(child, node, child_label)
            rows.append((node, head, label))
            for child_label, child in node.right:
                visit(child, node, child_label)

        visit(self, None, "root")
        positions = {id(node): i for i, (node, _, _) in enumerate(rows)}
        forms = [node.form for node, _, _ in rows]
        for i, following in enumerate(forms[1:]):
            if forms[i] == "a" and following[0] in "aeio":
                forms[i] = "an"
        forms[0] = forms[0][0].upper() + forms[0][1:]
        tags, fine_tags = zip(*(node.tag.split() for node, _, _ in rows), strict=True)
        heads = [positions.get(id(head), -1) for _, head, _ in rows]
        return Tree(forms, forms, [*tags], [*fine_tags], heads, [label for *_, label in rows])


class Grammar:
    """Each method gives a random phrase. `depth` is how much further phrases may nest."""

    def __init__(self, lexicon: Lexicon, seed: int) -> None:
        self.lexicon, self.random = lexicon, random.Random(seed)

    def sentence(self) -> Tree:
        kind = self.kind(clause=60, caption=15, existential=13, complex=7, joined=5)
        if kind == "caption":
            root = self.caption(2)
        elif kind == "existential":
            root = self.existential()
        else:
            root = self.clause(2 if kind == "clause" else 1)
        if kind == "joined":
            other = self.clause(1).before("cc", self.word("and and but or", "CCONJ CC"))
            root.after("conj", other.before("punct", _comma()) if self.chance(0.3) else other)
        elif kind == "complex":
            self.subordinate(root)
        elif kind == "clause" and self.chance(0.05):
            root.before("obl", self.prepositional(0))
        elif kind == "clause" and self.chance(0.04):
            adverb = self.adverb()
            root.before("advmod", adverb.after("punct", _comma()) if self.chance(0.5) else adverb)
        return root.after("punct", Node(".", "PUNCT .")).tree()

    def subordinate(self, main: Node) -> None:
        clause = self.clause(1)
        if self.chance(0.2):
            clause.before("advmod", self.word("when whenever", "ADV WRB"))
        elif self.chance(0.05):
            clause.before("mark", self.word("if though", "SCONJ IN"))
            clause.before("advmod", Node("even", "ADV RB"))
        else:
            clause.before("mark", self.word(_SUBORDINATORS, "SCONJ IN"))
        if self.chance(0.4):
            main.after("advcl", clause)
            return
        if self.chance(0.2):
            main.before("advmod", Node("then", "ADV RB"))
        if self.chance(0.75):
            clause.after("punct", _comma())
        main.before("advcl", clause)

    def caption(self, depth: int) -> Node:
        noun = self.noun_phrase(depth - 1, being=0.7, common=True, clauses=False)
        if self.chance(0.2):
            return noun.after("nmod", self.prepositional(depth - 1))
        if self.chance(0.2):
            noun.after("nmod", self.prepositional(-1, "in in with on"))
        elif depth == 2 and self.chance(0.12):
            noun.after("acl", self.participle(-1))
        return noun.after("acl", self.participle(depth - 1))

    def participle(self, depth: int) -> Node:
        verb = self.verb_phrase("VBG", depth)
        return verb.before("advmod", self.open_word("ADV RB")) if self.chance(0.05) else verb

    def existential(self) -> Node:
        subject = self.caption(2) if self.chance(0.75) else self.noun_phrase(2, 0.5, common=True)
        if self.chance(0.4) and subject.left and subject.left[0][0] == "det":
            subject.left[0] = "det", Node("no", "DET DT")
        elif self.chance(0.05):
            subject = Node("one", "PRON NN").before("det", Node("no", "DET DT"))
            subject.after("acl", self.participle(1))
        verb = self.be(subject.plural, "VERB").before("expl", Node("there", "PRON EX"))
        if self.chance(0.1):
            verb.after("advmod", self.word("not n't", "PART RB"))
        return verb.after("nsubj", subject)

    def clause(self, depth: int) -> Node:
        if depth == 2 and self.chance(0.13):  # what looks like a caption, until its verb comes
            subject = self.caption(1)
        else:
            subject = self.noun_phrase(depth, being=0.5, subject=True)
        verb = self.predicate(subject.plural, depth - 1)
        if depth == 2 and self.chance(0.05):
            other = self.predicate(subject.plural, 0)
            verb.after("conj", other.before("cc", self.conjunction()))
        elif depth == 2 and self.chance(0.05):
            other = self.participle(0)
            is_set_off = self.chance(0.5)
            # With no comma, the participle may describe the noun before it.
            label = "advcl" if is_set_off or not verb.right else UNKNOWN
            verb.after(label, other.before("punct", _comma()) if is_set_off else other)
        return _with_subject(verb, subject)

    def predicate(self, plural: bool, depth: int, gap: bool = False) -> Node:
        """A finite verb phrase. With a `gap`, it lacks its object."""
        kind = self.kind(
            simple=36, progressive=26, do=9, modal=7, perfect=4, passive=9 * (not gap),
            copula=13 * (not gap),
        )  # fmt: skip
        present = "VBP" if plural else "VBZ"
        if kind == "simple":
            tense = "VBD" if self.chance(0.45) else present
            verb = self.verb_phrase(tense, depth, gap)
            return verb.before("advmod", self.adverb()) if self.chance(0.08) else verb
        label, auxiliary = "aux", self.be(plural)
        if kind == "progressive":
            verb = self.verb_phrase("VBG", depth, gap)
        elif kind == "do":
            verb = self.verb_phrase("VB", depth, gap)
            auxiliary = Node("do" if plural else "does", f"AUX {present}")
            auxiliary = Node("did", "AUX VBD") if self.chance(0.4) else auxiliary
        elif kind == "modal":
            verb = self.verb_phrase("VB", depth, gap)
            auxiliary = self.word("can will must may might should could would", "AUX MD")
        elif kind == "perfect":
            verb = self.verb_phrase("VBN", depth, gap)
            auxiliary = Node("have" if plural else "has", f"AUX {present}")
        elif kind == "passive":
            label, verb = "aux:pass", self.passive(depth)
            if self.chance(0.35):
                label, verb = "aux", verb.before("aux:pass", Node("being", "AUX VBG"))
        else:
            label, verb = "cop", self.complement(depth)
        if self.chance(0.07):
            verb.before("advmod", self.adverb())
        if kind == "do" or self.chance(0.15):
            verb.before("advmod", self.word("not" if kind == "modal" else "not not n't", "PART RB"))
        return verb.before(label, auxiliary)

    def complement(self, depth: int) -> Node:
        """What follows a copula."""
        kind = self.kind(adjective=4, noun=3, place=2, comparative=1)
        if kind == "noun":
            return self.noun_phrase(depth, being=0.2, common=True)
        if kind == "place":
            return self.prepositional(depth)
        if kind == "adjective":
            return self.adjective()
        if self.chance(0.6):
            adjective = self.open_word("ADJ JJR")
        else:
            adjective = self.open_word("ADJ JJ").before("advmod", self.word("more less", "ADV RBR"))
        return adjective.after("obl", self.noun_phrase(0).before("case", Node("than", "ADP IN")))

    def passive(self, depth: int) -> Node:
        verb = self.verb("transitive", "VBN")
        if self.chance(0.25):
            verb.after("obl", self.prepositional(0, "in on at with into from near"))
        if self.chance(0.7):
            agent = self.noun_phrase(depth, being=0.7)
            verb.after("obl:agent", agent.before("case", Node("by", "ADP IN")))
        return verb

    def verb_phrase(self, tense: str, depth: int, gap: bool = False) -> Node:
        nests = depth > 0
        frame = self.kind(transitive=54, intransitive=36, give=3, that=4 * nests, to=4 * nests)
        if gap:
            return self.verb("transitive", tense)
        verb = self.verb(frame, tense)
        if frame == "that":
            clause = self.clause(depth)
            if self.chance(0.7):
                clause.before("mark", Node("that", "SCONJ IN"))
            return verb.after("ccomp", clause)
        if frame == "to":
            infinitive = self.verb_phrase("VB", depth - 1).before("mark", Node("to", "PART TO"))
            return verb.after("xcomp", infinitive)
        if frame == "give":
            verb.after("iobj", self.noun_phrase(0, being=1))
        elif self.chance(0.04):
            verb.after("compound:prt", self.word("up up out off down", "ADP RP"))
        if frame != "intransitive":
            verb.after("obj", self.noun_phrase(depth))
        if self.chance(0.1):
            places = self.word("outside outdoors together fast well here away indoors", "ADV RB")
            verb.after("advmod", places if self.chance(0.4) else self.open_word("ADV RB"))
        chance = 0.6 if frame == "intransitive" else 0.25
        while self.chance(chance if depth >= 0 else 0.1):
            follows_noun = verb.right and verb.right[-1][0] in ("obj", "obl", UNKNOWN)
            label = UNKNOWN if follows_noun and self.chance(0.6) else "obl"
            verb.after(label, self.prepositional(depth - 1))
            chance = 0.15
        if nests and self.chance(0.05):
            marker = self.word("while while without without after before by", "SCONJ IN")
            verb.after("advcl", self.verb_phrase("VBG", 0).before("mark", marker))
        elif nests and self.chance(0.14):
            if self.chance(0.15):
                verb.after("conj", self.verb_phrase(tense, -1).before("punct", _comma()))
            verb.after("conj", self.verb_phrase(tense, depth - 1).before("cc", self.conjunction()))
        return verb

    def verb(self, frame: str, tense: str) -> Node:
        if frame == "transitive" and tense in _HAVE and self.chance(0.04):
            return Node(_HAVE[tense], f"VERB {tense}")
        if frame != "give":
            return Node(self.lexicon.draw(f"{frame} {tense}", self.random), f"VERB {tense}")
        forms = {
            "VBZ": "gives sends shows hands offers sells buys teaches",
            "VBD": "gave sent showed handed offered sold bought taught",
            "VBN": "given sent shown handed offered sold bought taught",
            "VBG": "giving sending showing handing offering selling buying teaching",
        }
        return self.word(forms.get(tense, "give send show hand offer sell buy"), f"VERB {tense}")

    def prepositional(self, depth: int, prepositions: str = _PREPOSITIONS) -> Node:
        noun = self.noun_phrase(depth, being=0.1)
        kind = self.kind(plain=92, next=2, out=2, front=2, colour=2)
        if kind == "colour":
            return self.word(_COLOURS, "NOUN NN").before("case", Node("in", "ADP IN"))
        if kind == "plain":
            return noun.before("case", self.word(prepositions, "ADP IN"))
        if kind == "next":
            return noun.before("case", Node("to", "ADP IN")).before("case", Node("next", "ADP IN"))
        noun.before("case", Node("of", "ADP IN"))
        if kind == "out":
            return noun.before("case", self.word("out out off outside inside", "ADP IN"))
        return Node("front", "NOUN NN").before("case", Node("in", "ADP IN")).after("nmod", noun)

    def noun_phrase(
        self,
        depth: int,
        being: float = 0.2,
        subject: bool = False,
        common: bool = False,
        clauses: bool = True,
    ) -> Node:
        """`being` is the chance of a person or an animal. A `common` phrase is headed by a noun."""
        if not common and self.chance(0.22 if subject else 0.1):
            return self.pronoun_or_name(subject)
        noun = self.determine(self.nominal(self.chance(0.38), being))
        if depth < 0:
            return noun
        kind = self.kind(
            none=66, place=12 * (depth > 0), of=3, joined=6, part=4,
            relative=6 * depth * clauses, participle=3 * depth,
        )  # fmt: skip
        if kind == "place":
            noun.after("nmod", self.prepositional(depth - 2, f"{'in with ' * 9} {_PREPOSITIONS}"))
        elif kind == "of":
            noun.after("nmod", self.noun_phrase(-1).before("case", Node("of", "ADP IN")))
        elif kind == "relative":
            clause = self.relative(noun.plural, depth - 2)
            if self.chance(0.2):
                clause.before("punct", _comma())
                clause = clause.after("punct", _comma()) if subject else clause
            noun.after("acl:relcl", clause)
        elif kind == "participle":
            verb = self.participle(-1) if self.chance(0.7) else self.passive(-1)
            if subject and self.chance(0.15):
                verb.before("punct", _comma()).after("punct", _comma())
            noun.after("acl", verb)
        elif kind == "joined":
            if self.chance(0.15):
                noun.after("conj", self.noun_phrase(-1, being).before("punct", _comma()))
            conjunction = self.conjunction()
            if self.chance(0.12):
                first, conjunction.form = self.pick("both/and either/or neither/nor").split("/")
                noun.before("cc:preconj", Node(first, "CCONJ CC"))
            other = self.nominal(noun.plural, being)
            other = other if self.chance(0.2) else self.noun_phrase(-1, being)
            noun.after("conj", other.before("cc", conjunction))
            noun.plural = True
        elif kind == "part":
            return self.partitive(being)
        return noun

    def partitive(self, being: float) -> Node:
        whole = self.nominal(True, being)
        if self.chance(0.5):
            head = self.word("group lot couple pair number crowd bunch", "NOUN NN")
            head.before("det", Node("a", "DET DT"))
        else:
            whole.before("det", Node("the", "DET DT"))
            form, tag = self.random.choice(
                [(form, "DET DT") for form in ("some", "all", "each", "both", "neither", "any")]
                + [("none", "PRON NN"), ("most", "ADJ JJS"), ("many", "ADJ JJ"), ("one", "NUM CD")]
            )
            head = Node(form, tag)
        head.plural = self.chance(0.6)
        return head.after("nmod", whole.before("case", Node("of", "ADP IN")))

    def relative(self, plural: bool, depth: int) -> Node:
        pronoun = Node("who", "PRON WP")
        pronoun = self.word("that that which", "PRON WDT") if self.chance(0.6) else pronoun
        if self.chance(0.7):
            return _with_subject(self.predicate(plural, depth), pronoun)
        subject = self.noun_phrase(-1, being=0.6, subject=True)
        verb = _with_subject(self.predicate(subject.plural, depth, gap=True), subject)
        return verb.before("obj", pronoun) if self.chance(0.75) else verb

    def pronoun_or_name(self, subject: bool) -> Node:
        kind = self.kind(personal=8, name=7, indefinite=6, activity=1)
        if kind == "activity":
            return Node(self.verb("intransitive", "VBG").form, "NOUN NN")
        if kind == "name":
            return (
                self.word(_NAMES, "PROPN NNP") if self.chance(0.5) else self.open_word("PROPN NNP")
            )
        if kind == "personal":
            pronoun = self.word(
                "he she it we they you" if subject else "him her it them me", "PRON PRP"
            )
            pronoun.plural = pronoun.form in ("we", "they", "you")
            return pronoun
        if self.chance(0.1):
            return Node("one", "PRON NN").before("det", Node("no", "DET DT"))
        form = self.pick("some every any no") + self.pick("one body thing")
        pronoun = Node(form.replace("noone", "nobody"), "PRON NN")
        return (
            pronoun.after("acl:relcl", self.relative(False, -1)) if self.chance(0.15) else pronoun
        )

    def nominal(self, plural: bool, being: float) -> Node:
        tag = "NOUN NNS" if plural else "NOUN NN"
        if not plural and self.chance(0.04):
            noun = Node(self.lexicon.draw("adjective or noun", self.random), tag)
        elif self.chance(being):
            singular, _, irregular = self.pick(_BEINGS).partition("/")
            noun = Node((irregular or singular + "s") if plural else singular, tag)
        else:
            noun = self.open_word(tag)
        noun.plural = plural
        if self.chance(0.12):
            noun.before("compound", Node(self.lexicon.draw("compound", self.random), "NOUN NN"))
        if self.chance(0.012):
            noun.before("amod", self.verb("intransitive", "VBG"))
        elif self.chance(0.02):
            noun.before("amod", self.verb("transitive", "VBN"))
        while self.chance(0.23):
            noun.before("amod", self.adjective())
        return noun

    def determine(self, noun: Node) -> Node:
        plural = noun.plural
        kind = self.kind(
            determiner=50 if plural else 85, bare=24 if plural else 13, possessive=6,
            number=14 if plural else 1, amount=10 * plural, all_the=plural, negated=1,
        )  # fmt: skip
        if kind == "determiner":
            noun.before("det", self.word(_DETERMINERS[plural], "DET DT"))
        elif kind == "possessive" and self.chance(0.6):
            noun.before("nmod:poss", self.word("his her their its my our your", "PRON PRP$"))
        elif kind == "possessive":
            owner = self.nominal(False, 0.7).before("det", self.word("a the", "DET DT"))
            owner = self.word(_NAMES, "PROPN NNP") if self.chance(0.4) else owner
            noun.before("nmod:poss", owner.after("case", Node("'s", "PART POS")))
        elif kind == "number":
            noun.before("nummod", self.number(_NUMBERS if plural else "one"))
        elif kind == "amount":
            amount = self.word("many few few several most", "ADJ JJ")
            amount.tag = "ADJ JJS" if amount.form == "most" else amount.tag
            noun.before("amod", amount)
            if amount.form == "few" and self.chance(0.5):
                noun.before("det", Node("a", "DET DT"))
        elif kind == "all_the":
            noun.before("det", Node("the", "DET DT")).before("det:predet", Node("all", "DET PDT"))
        elif kind == "negated":
            quantifier = Node("all" if plural else "every", "DET DT")
            noun.before("det", quantifier.before("advmod", Node("not", "PART RB")))
        return noun.before("advmod", Node("only", "ADV RB")) if self.chance(0.005) else noun

    def number(self, forms: str) -> Node:
        number = self.word(forms, "NUM CD")
        kind = self.kind(plain=65, at=17, than=12, about=6)
        if kind == "at":
            bound = self.word("least most", "ADJ JJS")
            number.before("nmod", bound.before("case", Node("at", "ADP IN")))
        elif kind == "than":
            bound = self.word("more less fewer", "ADJ JJR")
            number.before("advmod", bound.after("fixed", Node("than", "ADP IN")))
        elif kind == "about":
            number.before("advmod", self.word("exactly about only almost", "ADV RB"))
        return number

    def adjective(self) -> Node:
        everyday = self.chance(0.3)
        head = self.word(_EVERYDAY_ADJECTIVES, "ADJ JJ") if everyday else self.open_word("ADJ JJ")
        if self.chance(0.06):
            head.after("conj", self.adjective().before("cc", self.conjunction()))
        elif self.chance(0.04):
            head.before("advmod", self.word("very really quite too", "ADV RB"))
        return head

    def adverb(self) -> Node:
        if self.chance(0.5):
            return self.open_word("ADV RB")
        return self.word("never never always often also ever rarely seldom sometimes", "ADV RB")

    def be(self, plural: bool, tag: str = "AUX") -> Node:
        if self.chance(0.25):
            return Node("were" if plural else "was", f"{tag} VBD")
        return Node("are", f"{tag} VBP") if plural else Node("is", f"{tag} VBZ")

    def conjunction(self) -> Node:
        return self.word("and and and or", "CCONJ CC")

    def open_word(self, tag: str) -> Node:
        return Node(self.lexicon.draw(tag, self.random), tag)

    def word(self, forms: str, tag: str) -> Node:
        return Node(self.pick(forms), tag)

    def pick(self, forms: str) -> str:
        return self.random.choice(forms.split())

    def kind(self, **weights: int) -> str:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability


def _with_subject(verb: Node, subject: Node) -> Node:
    is_passive = any(label == "aux:pass" for label, _ in verb.left)
    return verb.before("nsubj:pass" if is_passive else "nsubj", subject)


def _comma() -> Node:
    return Node(",", "PUNCT ,")
