"""Learn the suffix rules of `english/lemmas.py` from forms and their lemmas."""

from collections import Counter, defaultdict

import pyarrow.compute as pc
from treebank import Treebank

from ccds_spark.corpus.english.lemmas import LONGEST_ENDING, Rules, apply_rules

_OPEN_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")
_CLOSED_CLASSES = ("AUX", "DET", "PART", "PRON")
_MIN_SUPPORT = 3  # words, for a rule that applies to other words too

# Where the training data is wrong or silent.
_CORRECTIONS = {
    "NOUN": "",
    "VERB": "",
    "ADJ": "",
    "AUX": "",
}


def learn_lemmas(gold: Treebank, silver: Treebank) -> str:
    """The text of `lemmas.tsv`."""
    # The lemma of a misspelt or shortened word is no guide to inflection.
    clean = gold.table.filter(pc.invert(pc.match_substring_regex(gold["features"], "Typo|Abbr")))
    lines = []
    for tag in _OPEN_CLASSES + _CLOSED_CLASSES:
        lemmas = _commonest_lemmas(silver, tag) if tag in _OPEN_CLASSES else {}
        lemmas |= _commonest_lemmas(Treebank(clean), tag)
        lemmas |= dict(pair.split(":") for pair in _CORRECTIONS.get(tag, "").split())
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
