"""The English function words that a phrase may hold, and those that make it unscorable."""

import re
from functools import lru_cache

from ccds_spark.errors import Cause, Reason
from ccds_spark.syntax.phrases.tree import Connective


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CONNECTIVES: tuple[Connective, ...] = ("unless", "or else", "or", "and")
"""From the one that binds most loosely."""

POSSESSIVES = _words("my your his her its our their")

# These mark only definiteness, tense or voice. Each maps to its category in the grammar.
FUNCTION_WORDS = {
    **dict.fromkeys(_words("a an the this that these those") | POSSESSIVES, "determiner"),
    **dict.fromkeys(_words("will shall do does did"), "will"),
    **dict.fromkeys(_words("have has had having"), "have"),
    **dict.fromkeys(_words("be am is are was were been being"), "be"),
    **dict.fromkeys(_words("can could may might must should would"), "modal"),
    "by": "by",
    "to": "to",
}

ONLY_FUNCTION = FUNCTION_WORDS.keys() - _words("will can might must being do does did have has had")
"""Those that are never a noun or a main verb."""

_NEGATIONS = _words("""
    no not never neither nor none nobody nothing nowhere without cannot
    hardly scarcely barely rarely seldom almost nearly
    dont doesnt didnt isnt arent wasnt werent
""")
_QUANTIFIERS = _words("""
    all every each some any many much more most few fewer less least several both either only
    numerous always often sometimes usually occasionally
    everyone everybody everything anyone anybody anything
""")
NUMBERS = _words("""
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion dozen half
""")
_LINKS = _words("""
    of in on at for with from into onto upon about over under after before through against
    between among during towards toward across behind within as than up down out off
    if because but although though while when where until since whether who whom whose which what
""")
_PRONOUNS = _words("i me you he him she it we us they them")

REFUSED = {
    **dict.fromkeys(_NEGATIONS, "negated phrase"),
    **dict.fromkeys(_QUANTIFIERS | NUMBERS, "quantified phrase"),
    **dict.fromkeys(_LINKS, "preposition or subordinate clause"),
    **dict.fromkeys(_PRONOUNS, "pronoun"),
}

NON_COMMITTAL = frozenset(
    [f"{word}/ADJ" for word in _words("""
        alleged apparent artificial counterfeit fake false fictional former future imaginary mock
        possible potential pretend probable prospective purported supposed suspected
    """)]
    + [f"{word}/ADV" for word in _words("""
        allegedly apparently maybe perhaps possibly potentially probably purportedly reportedly
        seemingly supposedly
    """)]
)  # fmt: skip
"""Modifiers that do not vouch for what they modify."""

STAND_INS = {"someone": "person", "somebody": "person", "something": "thing"}
"""WordNet has these as nouns, but most taggers call them pronouns, which get no vector."""

BARE_PARTICIPLES = _words("""
    beat become bet bid broadcast burst cast come cost cut fit forecast hit hurt let overcome put
    quit read reset rid run set shed shut slit split spread thrust upset
""")
"""Past participles that are spelled like the verb's lemma."""


def unsupported(construction: str, text: str) -> Reason:
    return Reason(Cause.UNSUPPORTED, {"construction": construction, "text": text})


@lru_cache(maxsize=1 << 16)
def refusal(form: str) -> str | None:
    """What a word makes of its phrase, if the models have no meaning for that."""
    if form.endswith("n't"):
        return REFUSED["not"]
    if form.endswith("'s"):
        return "possessive noun or contraction"
    return REFUSED["all"] if re.fullmatch(r"\d[\d.,]*%?", form) else REFUSED.get(form)
