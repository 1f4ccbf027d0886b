"""What English operators do to the words in their scope. These tables hold no reasoning.

A position is upward if a word there may be replaced by a more general one, downward if by a more
specific one, and flat if only by a synonym.
"""

from enum import StrEnum
from math import inf
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from ccds_spark.syntax.phrases import closed

T = TypeVar("T")


class Polarity(StrEnum):
    UP = "upward"
    DOWN = "downward"
    FLAT = "flat"


UP, DOWN, FLAT = Polarity


def _each(words: str, value: T) -> dict[str, T]:
    return {word.strip(): value for word in words.split(",")}


def _set(words: str) -> frozenset[str]:
    return frozenset(_each(words, None))


# Determiners

Force: TypeAlias = Literal[
    "definite", "indefinite", "existential", "number", "universal", "generic", "other"
]

INTERSECTIVE = ("definite", "indefinite", "existential", "number")
"""With these forces, *Q dogs that bark run* says what *Q dogs bark and run* does."""


class Quantifier(NamedTuple):
    """In *every dog barks*, the restrictor is *dog* and the scope is *barks*."""

    name: str
    force: Force
    restrictor: Polarity = UP
    scope: Polarity = UP
    least: float = 1  # how many things it says there are
    most: float = inf
    is_part: bool = False  # *Some of the dogs* are not *the dogs*.


BARE = Quantifier("", "indefinite")
A = Quantifier("a", "indefinite")
A_PORTION = Quantifier("", "indefinite")  # As in *a group of dogs*, which is never generic.
THE = Quantifier("the", "definite")
SOME = Quantifier("some", "existential")
ANY = Quantifier("any", "existential")  # Also what *no* denies. It is blind to number.
EVERY = Quantifier("every", "universal", DOWN)
GENERIC = Quantifier("", "generic", DOWN)
RULE = Quantifier("", "other", FLAT, least=0)  # As in *late payments will incur a fee*.
MANY = Quantifier("many", "other", least=3)
MOST = Quantifier("most", "other", FLAT)

DETERMINERS = {
    **_each("a, an, a single, another, one", A),
    **_each("the, this, that, these, those", THE),
    **_each("some, at least some, at least one, one or more", SOME),
    **_each("any, either, no, none, neither", ANY),
    **_each("every, each, all, every single, each and every", EVERY),
    **_each(
        "several, a few, at least a few, at least several, a number, multiple, various",
        Quantifier("several", "existential", least=3),
    ),
    **_each("many, much, numerous, a lot, lots, plenty, a great deal", MANY),
    **_each("most, the majority, a majority, more than half", MOST),
    **_each("half, at least half", Quantifier("half", "other", FLAT)),
    **_each(
        "few, hardly any, scarcely any, almost no, almost none",
        Quantifier("few", "other", DOWN, DOWN, least=0),
    ),
    **_each("less than half, at most half", Quantifier("under half", "other", FLAT, DOWN, 0)),
    "little": Quantifier("little", "other", FLAT, FLAT, 0),
    "both": Quantifier("both", "universal", FLAT, least=2),
    "only": Quantifier("only", "other", FLAT, FLAT),
    "the only": Quantifier("the only", "definite", FLAT),
}

NEGATIVE_DETERMINERS = _set("no, none, neither")

WEAKER = {
    "both": _set("the, most, half"),
    "every": _set("most, half"),
    "most": _set("half"),
    "the only": _set("the"),
}
"""What a quantifier implies, beyond what follows from its numbers."""


class Bound(NamedTuple):
    """Words before a number n. They allow from n + `below` to n + `above` things."""

    polarity: Polarity
    below: float
    above: float


BOUNDS = {
    "at least": Bound(UP, 0, inf),
    **_each("no less than, no fewer than, not less than, not fewer than", Bound(UP, 0, inf)),
    **_each("more than, over", Bound(UP, 1, inf)),
    **_each("at most, up to, no more than, not more than", Bound(DOWN, -inf, 0)),
    **_each("less than, fewer than, under", Bound(DOWN, -inf, -1)),
    **_each("exactly, precisely, only, just", Bound(FLAT, 0, 0)),
}

APPROXIMATORS = _set("almost, nearly, about, around, roughly, approximately, virtually")

INDEFINITE_PRONOUNS = {
    f"{prefix}{ending}": (determiner, noun)
    for prefix, determiner in (("some", "a"), ("any", "any"), ("every", "every"), ("no", "no"))
    for ending, noun in (("one", "person"), ("body", "person"), ("thing", "something"))
}
"""Each stands for a determiner and a noun."""

PERSONAL_PRONOUNS = {
    **_each("i, me, my, myself", "i"),
    **_each("you, your, yourself", "you"),
    **_each("he, him, his", "he"),
    **_each("she, her", "she"),
    **_each("it, its", "it"),
    **_each("we, us, our", "we"),
    **_each("they, them, their", "they"),
}

RELATIVE_PRONOUNS = _set("who, whom, which, that")

MEASURES = _set("""
    group, crowd, bunch, couple, pair, cluster, herd, flock, pack, handful,
    amount, quantity, piece, slice, bit, chunk, kind, sort, type
""")
"""Nouns that only portion out another: a group of dogs is dogs."""

# Negation, modals and adverbs

NEGATIONS = _set("not, n't, never, no, neither, nowhere")


class Mode(NamedTuple):
    """A modal or an adverb that keeps its clause from being asserted."""

    name: str
    scope: Polarity = UP
    follows_from_fact: bool = False  # What happens, can happen.
    under_negation: bool = False  # *Cannot* is *not can*, but *must not* is not *not must*.


QUESTION = Mode("a question", FLAT)
QUALIFIED = Mode("as qualified", FLAT)

QUALIFIERS = _set("""
    subject to, barring, otherwise, in that case, in the event, if only,
    should it, should he, should she, should they, should we, should you, should the, should any,
    respectively, in total, jointly
""")
"""With one of these, no part of a sentence need hold without the rest."""

MODES = {
    **_each("can, could", Mode("can", follows_from_fact=True, under_negation=True)),
    **_each("may, might, maybe, perhaps, possibly, potentially", Mode("may", UP, True)),
    **_each("probably, likely, presumably", Mode("probably", UP, True)),
    **_each("should, ought", Mode("should")),
    "must": Mode("must"),
    "would": Mode("would", under_negation=True),
    **_each("allegedly, reportedly, supposedly, purportedly", Mode("allegedly")),
    **_each("apparently, seemingly, arguably, ostensibly, theoretically", Mode("apparently")),
    **_each("hopefully, ideally", Mode("hopefully")),
    **_each("rarely, seldom, hardly, scarcely", Mode("rarely", DOWN)),
    **_each("almost, nearly, virtually, practically", Mode("almost", FLAT)),
    **_each("formerly, previously", Mode("formerly")),
}

PERIPHRASES = {"able": MODES["can"], "have": MODES["must"], "ought": MODES["should"]}
"""Before *to*, these are modals."""

EMPHATIC = _set("""
    ever, even, yet, at all, really, actually, also, indeed, just, certainly, definitely, clearly,
    obviously, surely, of course, without doubt, please, currently, now, then, anymore
""")
"""Adverbials that add nothing which could be false."""

REPLICAS = _set("toy, replica, imitation")
"""A toy gun is a toy, and no gun."""

NON_COMMITTAL = frozenset(
    {word.partition("/")[0] for word in closed.NON_COMMITTAL}
    | _set("almost, nearly, hardly, barely, less, least, non, ex, would-be, so-called, half")
    | _set("minus, partly, partially, mostly, attempted, aspiring, potential, deputy")
    | REPLICAS
    | NEGATIONS
)
"""Modifiers that cannot be dropped: a fake gun is no gun."""

SINGLING_OUT = _set("last, only, next, same, favorite, favourite, main, more, fewer, less")
"""Like superlatives and ordinals, these make their noun flat: the last dog, the last animal."""

# Subordinate clauses


class Subordinator(NamedTuple):
    name: str
    clause: Polarity = UP
    asserts_clause: bool = True
    asserts_main: bool = True


IF = Subordinator("if", DOWN, False, False)

CONDITIONALS = _set("""
    provided, providing, assuming, supposing, as long, so long, on condition, the condition
""")
"""These mean *if*, but parsers make their last word the head of the clause that follows."""

SUBORDINATORS = {
    **_each("if, in case, provided, provided that, assuming, supposing, as long as, whenever", IF),
    "unless": Subordinator("unless", UP, False, False),
    **_each("even if, whether", Subordinator("even if", DOWN, False)),
    **_each("because, since, as", Subordinator("because")),
    **_each("although, though, even though, whereas", Subordinator("although")),
    **_each("while, whilst, when", Subordinator("while")),
    **_each("after, once", Subordinator("after")),
    "before": Subordinator("before", FLAT),
    **_each("until, till", Subordinator("until", FLAT, False, False)),
}

# Verbs and adjectives that take clauses


class Attitude(NamedTuple):
    """What a predicate says of its complement: that it is true, false, or neither (None)."""

    complement: Polarity = UP
    affirmed: bool | None = None
    negated: bool | None = None  # when the predicate itself is negated


_FACTIVE = Attitude(UP, True, True)
_VERDICTS = _each("illegal, unlawful, wrong, dangerous, unsafe, hard, difficult", Attitude(FLAT))

THAT_CLAUSES = {
    **_each("know, realize, realise, learn, discover, notice, remember, recall, forget", _FACTIVE),
    **_each("recognize, recognise, understand, reveal, aware, find_out", _FACTIVE),
    **_each("regret, glad, happy, sad, sorry, surprised, proud, odd", Attitude(FLAT, True, True)),
    **_each("prove, show, confirm, demonstrate, see, clear, obvious, certain", Attitude(UP, True)),
    **_each("deny, doubt, dispute, unlikely, doubtful", Attitude(DOWN)),
    "impossible": Attitude(DOWN, False),
    **_each("wonder, ask", Attitude(FLAT)),
    **_VERDICTS,
}

INFINITIVES = {
    **_each("manage, bother, dare, happen, remember, get, succeed", Attitude(UP, True, False)),
    **_each("begin, start, continue, keep, enjoy", Attitude(UP, True)),
    **_each("fail, forget, neglect", Attitude(DOWN, False, True)),
    **_each("refuse, decline, avoid, refrain, unable", Attitude(DOWN, False)),
    **_each("regret, admit", Attitude(FLAT, True, True)),
    **_each("deny, hate, reluctant, unwilling, afraid, impossible", Attitude(DOWN)),
    **_each("stop, quit, cease", Attitude(FLAT)),
    **_VERDICTS,
}
"""For a complement with no subject of its own: *failed to open*, *kept running*."""

OBJECT_CONTROL = {
    **_each("force, compel, cause, make, see, watch, hear", Attitude(UP, True)),
    **_each("know, show, prove, find, use", Attitude(UP, True)),  # "is known to cause"
    **_each("prevent, stop, keep", Attitude(DOWN, False)),
    **_each("forbid, prohibit, ban, discourage", Attitude(DOWN)),
}
"""For a complement whose subject is the verb's object: *forced him to leave*."""

TRUTH = {**_each("true, case, fact", True), **_each("false, untrue", False)}
"""As in *it is true that*."""

CONTENT_NOUNS = _set("""
    claim, belief, idea, rumour, rumor, myth, theory, hope, fear, suggestion, allegation,
    possibility, chance, assumption, notion, view, impression, hypothesis
""")
"""A *that* clause after one of these is its content, and is not asserted."""

IMAGINED_PLACES = _set("theory, principle, dream, opinion, view, imagination, fantasy, fiction")
"""What holds *in* one of these need not hold."""

PRIVATIVES = _set("free, devoid, empty, absence, lack, ban, prohibition")
"""What follows *of*, *from* or *on* after one of these is downward."""

DOWNWARD_VERBS = _set("lack, ban, forbid, prohibit, outlaw, prevent, avoid, refuse, deny, exclude")
"""Their indefinite objects are downward."""

INTENSIONAL_VERBS = DOWNWARD_VERBS | _set("want, need, seek, imagine, expect, wish, hope, dream")
"""Their indefinite objects need not exist."""

LABILE_VERBS = _set("""
    break, shatter, crack, split, tear, bend, open, close, shut, melt, freeze, boil, burn, dry,
    sink, spill, roll, bounce, spin, explode, dissolve, grow, shrink, increase, decrease, change
""")
"""Their object may be their subject: she broke the window, so the window broke."""

# Prepositions and particles

PREPOSITIONS = {
    "without": DOWN,
    **_each("except, except for, but, instead of, rather than, apart from, in case of", FLAT),
}
"""Those whose nouns are not upward."""

FIXED_PREPOSITIONS = _set("""
    according to, except, except for, but, than, apart from, depending on, in case of, minus, per
""")
"""Their phrases cannot be dropped."""

EXCLUDING = _set("rather than, instead of, except")
"""A conjunct that follows one of these is left out."""

ASSERTING_PREPOSITIONS = _set("after, by, despite, since")
"""Whoever left after eating, ate."""

RELATIONAL_NOUNS = _set("front, top, back, middle, side, edge, spite, behalf, place")
"""With no article, these are part of a preposition: *in front of*."""

_BESIDE = "beside, next to, by, alongside"
_NEAR = "near, close to, near to, nearby"

WIDER_PREPOSITIONS = {
    **_each("in, inside, inside of, within", _set("in, inside, inside of, within, at")),
    "into": _set("in, to, inside"),
    **_each("on, upon, atop, on top of", _set("on, upon, atop, on top of")),
    **_each("onto, on to", _set("on, onto, to")),
    **_each("under, beneath, underneath, below", _set("under, beneath, underneath, below")),
    **_each("over, above", _set("over, above")),
    **_each(_BESIDE, _set(f"{_BESIDE}, {_NEAR}")),
    **_each(_NEAR, _set(f"{_NEAR}, by")),
    **_each("behind, in front of", _set(_NEAR)),
    **_each("off, off of", _set("off, off of, from")),
    "out of": _set("from"),
    **_each("outside, outside of, outdoors", _set("outside, outside of, outdoors")),
    **_each("to, toward, towards", _set("toward, towards")),
    **_each("through, throughout, among, amid", _set("in, among")),
    **_each("along, across, down", _set("on, along")),
    **_each("about, regarding, concerning", _set("about, regarding, concerning")),
}
"""What each implies."""

OPPOSITE_PREPOSITIONS = frozenset(
    frozenset((first, second))
    for firsts, seconds in (
        ("with", "without"),
        ("for", "against"),
        ("before", "after"),
        ("up", "down"),
        ("on, onto", "off, off of"),
        ("in, into, inside, indoors", "out, out of, outside, outside of, outdoors"),
        ("over, above, on top of", "under, below, beneath, underneath"),
        ("in front of", "behind"),
        ("to, toward, towards", "from, away from"),
        (f"{_BESIDE}, {_NEAR}", "far from"),
    )
    for first in _set(firsts)
    for second in _set(seconds)
)

LOCATIVE = _set(f"""
    in, inside, inside of, within, on, atop, on top of, under, beneath, underneath, below, above,
    behind, in front of, outside, outside of, outdoors, indoors, among, between, at, with,
    {_BESIDE}, {_NEAR}
""")
"""Whoever does something in a place is in that place."""

SPATIAL = LOCATIVE.union(*OPPOSITE_PREPOSITIONS)

GOVERNED = _set("at, to, for, with, about, on, upon, of, in, against, from, into")
"""A predicate may choose one of these for what another takes as its object: *look at*, *see*."""
