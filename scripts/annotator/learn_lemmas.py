"""Learn the suffix rules of `english/lemmas.py` from forms and their lemmas."""

import re
from collections import Counter, defaultdict

import pyarrow.compute as pc

from annotator.treebank import Treebank
from ccds_spark.syntax.english.lemmas import LONGEST_ENDING, Rules, apply_rules

_OPEN_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")
_CLOSED_CLASSES = ("AUX", "DET", "PART", "PRON")
_MIN_SUPPORT = 3  # words, for a rule that applies to other words too

_SHORT = "[^aeiou]+[aeiou][^aeiouswxy]"  # Such a stem doubles its last letter: "stopped".
_REGULAR = (
    ("s$", ""), ("es$", ""), ("(ies|ied)$", "y"), ("(ed|ing)$", "e"), ("(ed|ing)$", ""),
    (r"(.)\1(ed|ing)$", r"\1"),
)  # fmt: skip

# Where the training data is wrong or silent.
_CORRECTIONS = {
    "NOUN": "bases:base cacti:cactus corpora:corpus genera:genus larvae:larva lice:louse oxen:ox"
    " quizzes:quiz vases:vase specimen:specimen cookies:cookie bacteria:bacterium"
    " werewolves:werewolf subspecies:subspecies feces:feces metaphysics:metaphysics",
    "VERB": "bathed:bathe bathing:bathe buses:bus clung:cling drunk:drink focussed:focus"
    " forsook:forsake forsaken:forsake lain:lie panicked:panic panicking:panic purred:purr"
    " purring:purr routed:route routing:route smote:smite sown:sow spat:spit stank:stink"
    " strove:strive striven:strive stunk:stink trod:tread trodden:tread",
    "ADJ": "farther:far farthest:far eldest:eldest",
    "AUX": "sha:shall",
    "PART": "na:to ta:to",
}


def learn_lemmas(gold: Treebank, silver: Treebank) -> str:
    """The text of `lemmas.tsv`."""
    # The lemma of a misspelt or shortened word is no guide to inflection.
    clean = gold.table.filter(pc.invert(pc.match_substring_regex(gold["features"], "Typo|Abbr")))
    counts = Counter(pc.utf8_lower(silver["form"]).to_pylist())
    lines = []
    for tag in _OPEN_CLASSES + _CLOSED_CLASSES:
        lemmas = _mend(_commonest_lemmas(silver, tag), counts) if tag in _OPEN_CLASSES else {}
        lemmas |= _commonest_lemmas(Treebank(clean), tag)
        lemmas |= dict(pair.split(":") for pair in _CORRECTIONS.get(tag, "").split())
        lemmas = _regular_forms(lemmas, tag, counts) | lemmas
        rules = _suffix_rules(lemmas) if tag in _OPEN_CLASSES else {}
        for form, lemma in lemmas.items():
            if apply_rules(rules, form) != lemma:
                rules["^" + form] = "^" + lemma
        lines += [f"{tag}\t{ending}\t{rules[ending]}\n" for ending in sorted(rules)]
    return "".join(lines)


def _commonest_lemmas(treebank: Treebank, tag: str) -> dict[str, str]:
    rows = treebank.table.filter(pc.field("tag") == tag)
    forms = pc.utf8_lower(rows["form"])
    usable = pc.and_(
        pc.match_substring_regex(forms, "^[a-z']+$"),
        pc.match_substring_regex(rows["lemma"], "^[a-z']+$"),
    )
    pairs = zip(
        forms.filter(usable).to_pylist(), rows["lemma"].filter(usable).to_pylist(), strict=True
    )
    return {form: lemma for (form, lemma), _ in reversed(Counter(pairs).most_common())}


def _mend(lemmas: dict[str, str], counts: Counter[str]) -> dict[str, str]:
    """Put right spaCy's slips with regular endings: "staring" to "star", "cookies" to "cooky"."""
    mended = {}
    for form, lemma in lemmas.items():
        stems = {re.sub(ending, stem, form) for ending, stem in _REGULAR} - {form}
        rival = max(sorted(stems), key=counts.__getitem__, default=lemma)
        is_short = re.fullmatch(_SHORT, lemma)
        if is_short and form in (lemma + "ed", lemma + "ing", lemma + "es"):
            lemma += "e"  # "Star" would have doubled its r.
        elif counts[lemma] == 0 and counts[rival] >= _MIN_SUPPORT and len(rival) > 2:
            lemma = rival
        mended[form] = lemma
    return mended


def _regular_forms(lemmas: dict[str, str], tag: str, counts: Counter[str]) -> dict[str, str]:
    """The regular inflections of known nouns and verbs, most of which a sample never shows."""
    forms = {}
    # The commonest lemma comes last, and wins a form that two of them claim.
    for lemma in sorted(set(lemmas.values()), key=lambda lemma: (counts[lemma], lemma)):
        if len(lemma) < 3 or counts[lemma] == 0:
            continue
        with_i = re.sub("(?<=[^aeiou])y$", "ie", lemma)
        if tag in ("NOUN", "VERB"):
            forms[re.sub("(s|x|z|ch|sh)$", r"\1e", with_i) + "s"] = lemma
        if tag == "VERB" and re.fullmatch(_SHORT, lemma):
            forms[lemma + lemma[-1] + "ed"] = forms[lemma + lemma[-1] + "ing"] = lemma
        elif tag == "VERB":
            forms[with_i.removesuffix("e") + "ed"] = lemma
            forms[re.sub("(?<=[^eoyi])e$", "", lemma) + "ing"] = lemma
    return forms


def _suffix_rules(lemmas: dict[str, str]) -> Rules:
    """Short endings first. A longer one gets a rule only if it puts more words right."""
    rules: Rules = {}
    for length in range(1, LONGEST_ENDING + 1):
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        already_right: Counter[str] = Counter()
        for form, lemma in lemmas.items():
            cut = len(form) - length
            if cut >= 1:
                already_right[form[cut:]] += apply_rules(rules, form) == lemma
                if lemma.startswith(form[:cut]):
                    votes[form[cut:]][lemma[cut:]] += 1
        for ending, replacements in votes.items():
            replacement, support = replacements.most_common(1)[0]
            if support >= _MIN_SUPPORT and support > already_right[ending] + 1:
                rules[ending] = replacement
    return rules
