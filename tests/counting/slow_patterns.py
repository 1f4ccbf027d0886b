"""The patterns of one sentence, by regular expressions over a letter for each token."""

import re
from collections import defaultdict

from ccds_spark.counting.cues import wordings
from ccds_spark.counting.patterns import ASIDE_OPENERS, KINDS, RULES, Pattern, Slot

LETTERS = {
    **{"NOUN": "n", "PROPN": "n", "ADJ": "a", "NUM": "a", "ADV": "r", "DET": "d", "VERB": "v"},
    **{"ADP": "p", "of": "f", ",": ",", "and": "&", "or": "&"},
    **dict.fromkeys(["his", "her", "its", "their"], "d"),
}
CUES = defaultdict(list)
for rule in RULES:
    for cue in wordings(rule.cue):
        CUES[cue].append(rule)
MODIFIERS = r"(?:dv?+)?+(?:a[,&](?=a)|[ar])*+"
FORWARDS = rf"(?:{MODIFIERS}[nk]*kf)*+{MODIFIERS}[nk]++"
BACKWARDS = r"[nk]++a*+d?+"  # for the letters in reverse


def matches(sentence):
    words = main_line(sentence)
    lemmas = tuple(word.rpartition("/")[0] for word in words)
    letters = "".join(map(letter, words))
    for run in re.finditer("[nk]{2,}", letters):
        yield words[run.end() - 1], Pattern.COMPOUND, words[run.end() - 2]
    start = 0
    while start < len(words):
        longest = max(
            (n for n in range(len(words) - start + 1) if lemmas[start : start + n] in CUES),
            default=1,
        )
        for rule in CUES.get(lemmas[start : start + longest], ()):
            for left in before(letters[:start][::-1], rule.left):
                for right in after(letters[start + longest :], rule.right):
                    a, b = words[start - 1 - left], words[start + longest + right]
                    yield (a, rule.pattern, b) if rule.y == "left" else (b, rule.pattern, a)
        start += longest


def letter(word):
    lemma, _, tag = word.rpartition("/")
    return "k" if tag == "NOUN" and lemma in KINDS else LETTERS.get(lemma) or LETTERS.get(tag, "x")


def main_line(sentence):
    lemmas = [word.rpartition("/")[0] for word in sentence]
    kept, depth = [], 0
    for word, lemma, following in zip(sentence, lemmas, [*lemmas[1:], ""], strict=False):
        if lemma == "(" and not depth and following in ASIDE_OPENERS:
            kept.append(",/PUNCT")
        elif lemma == "(" or depth:
            depth += (lemma == "(") - (lemma == ")")
        elif lemma == "-":
            kept = kept[:-1]
        elif lemma not in "\"'":
            kept.append(word)
    return kept


def before(letters, slot):
    if slot == Slot.NOUNS:
        items = re.match(rf"(?:{BACKWARDS},)*(?:{BACKWARDS})?", letters)[0]
        return [item.start() for item in re.finditer(BACKWARDS, items)][:12]
    form = {
        Slot.NOUN: "[nk]",
        Slot.SUBJECT: rf"(?:{BACKWARDS}(?:p|f(?!k)))*+[nk]",
        Slot.VERB: rf"(?:{BACKWARDS})?v",
    }
    return [found.end() - 1] if (found := re.match(form[slot], letters)) else []


def after(letters, slot):
    if slot != Slot.NOUNS:
        found = re.match(FORWARDS if slot == Slot.NOUN else "r?v", letters)
        return [found.end() - 1] if found else []
    # The longest list is the first n items, for the largest n that matches.
    forms = [FORWARDS + f"(?:,{FORWARDS}){{{n}}}" for n in range(12)]
    ends = [found.end() for form in forms if (found := re.match(form, letters))]
    if ends and (last := re.compile(f",?&{FORWARDS}").match(letters, ends[-1])):
        ends.append(last.end())
    return [end - 1 for end in ends[:12]]
