"""What stands around a predicate: tense, voice, negation, modals and hedges."""

from ccds_spark.inference.forms import Form, Modal, Role, Tense, negate
from ccds_spark.inference.normalising.sentence import Sentence
from ccds_spark.inference.signatures.modifiers import MODES, NEGATIONS, Mode
from ccds_spark.syntax.phrases.closed import BARE_PARTICIPLES

LABELS = ("aux", "aux:pass", "cop")

_PAST = ("was", "were", "did", "had")
_SIMPLE_TENSES: dict[str, Tense] = {
    "VBD": "past", "VBN": "past", "VBZ": "present", "VBP": "present"
}  # fmt: skip
_OPERATORS = {*NEGATIONS, *MODES, "longer"}


def tense_and_voice(sentence: Sentence, head: int) -> tuple[Tense, Role]:
    """The voice is given as the role of the subject. The perfect counts as past."""
    form = sentence.fine_tags[head]
    auxiliaries = sentence.labelled(head, *LABELS)
    lemmas = [sentence.lemmas[each] for each in auxiliaries]
    voice: Role = "subject"
    if form in ("VBN", "VBD", "VB") and _is_passive(sentence, head, lemmas):
        voice = "recipient" if sentence.labelled(head, "obj") else "object"

    if not auxiliaries:
        is_unmarked = voice != "subject" or sentence.words[head] in BARE_PARTICIPLES
        return "" if is_unmarked else _SIMPLE_TENSES.get(form, ""), voice
    if "will" in lemmas or "shall" in lemmas:
        return "future", voice
    if sentence.words[auxiliaries[0]] in _PAST:
        is_going_on = form == "VBG" or sentence.words[auxiliaries[-1]] == "being"
        return "past progressive" if is_going_on else "past", voice
    if sentence.words[auxiliaries[0]] == "being" and voice != "subject":
        return "present", voice
    if "have" in lemmas and form != "VBG":
        return "past", voice
    return "present" if sentence.fine_tags[auxiliaries[0]] in ("VBZ", "VBP", "MD") else "", voice


def _is_passive(sentence: Sentence, head: int, auxiliaries: list[str]) -> bool:
    if auxiliaries:
        return auxiliaries[-1] in ("be", "get")
    if sentence.labelled(head, "obl:agent"):
        return True
    if not sentence.labelled(head, "obj") and sentence.marker(head, "mark") == "with":
        return True  # "with ten people killed"
    is_participle = sentence.labels[head] in ("acl", "advcl") and sentence.fine_tags[head] != "VB"
    return is_participle and head not in sentence.subjects and not sentence.labelled(head, "obj")


def is_habitual(sentence: Sentence, head: int) -> bool:
    """Whether a predicate is in the simple present, and tied to no particular place."""
    if sentence.fine_tags[head] == "VBG" or tense_and_voice(sentence, head)[0] != "present":
        return False
    if sentence.words[head - 1] == "being":
        return False
    places = [head, *sentence.labelled(head, "obl")]
    return not any(sentence.labelled(at, "case") and at in sentence.determiners for at in places)


def take_operators(sentence: Sentence, head: int, before: int | None = None) -> list[int]:
    """Take out a predicate's negations, modals and hedges, and return them, outermost first.

    With `before`, only the adverbs before that position are taken.
    """
    words, lemmas = sentence.words, sentence.lemmas
    found = [
        child
        for child in sentence.children[head]
        if (lemmas[child] in _OPERATORS or words[child] in _OPERATORS)
        and _is_operator(sentence, child, before)
    ]
    sentence.take(head, found)
    if len(found) > 1 and (mode := _mode(sentence, found[0])) and mode.under_negation:
        found[:2] = found[1], found[0]
    for word in found[:1]:  # "almost never"
        found[:0] = [x for x in sentence.children[word] if words[x] in MODES and x < word]
    return found


def _is_operator(sentence: Sentence, word: int, before: int | None) -> bool:
    words, label = sentence.words, sentence.labels[word]
    if before is not None and (word > before or label != "advmod"):
        return False
    if words[word] == "longer":
        return words[word - 1] == "no"
    following = words[word + 1] if word + 1 < len(words) else ""
    is_not = sentence.lemmas[word] == "not"
    is_not_only = following == "only" or (is_not and following in ("just", "merely"))
    return label in ("advmod", "aux", "cc:preconj") and not is_not_only


def apply_operators(sentence: Sentence, operators: list[int], form: Form) -> Form:
    for operator in reversed(operators):
        if mode := _mode(sentence, operator):
            form = Modal(mode, form)
        else:
            word = sentence.words[operator]
            form = negate({"n't": "not", "longer": "no longer"}.get(word, word), form)
    return form


def _mode(sentence: Sentence, word: int) -> Mode | None:
    return MODES.get(sentence.words[word]) or MODES.get(sentence.lemmas[word])
