"""Open-class words for generated sentences, sorted by how parsed text uses them."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate

from ccds_spark.syntax.english.lemmas import lemmatise
from ccds_spark.syntax.trees import Tree

_MIN_COUNT = 2
_FRAMES = {"obj": "transitive", "nsubj:pass": "transitive", "ccomp": "that", "xcomp": "to"}
_ENDINGS = {"ing": ["VBG"], "ed": ["VBD", "VBN"], "s": ["VBZ"]}


class Lexicon:
    """Pools of forms, named by a fine tag (`NNS`) or by a verb's frame and tag (`transitive VBG`).

    `vocabulary` supplies the inflections that the trees lack, such as "barks" beside "barking".
    """

    def __init__(self, trees: Iterable[Tree], vocabulary: Iterable[str]) -> None:
        pools: dict[str, Counter[str]] = defaultdict(Counter)
        frames: dict[str, Counter[str]] = defaultdict(Counter)
        inflections: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for tree in trees:
            for i, children in enumerate(tree.children()):
                form, tag, fine = tree.forms[i], tree.tags[i], tree.fine_tags[i]
                labels = [tree.labels[child] for child in children]
                if not form.isalpha() or len(form) < 3 or form.islower() == (tag == "PROPN"):
                    continue
                if tag == "VERB":
                    lemma = lemmatise(form, tag)
                    found = [_FRAMES[label] for label in labels if label in _FRAMES]
                    frames[lemma][found[-1] if found else "intransitive"] += 1
                    if fine in ("VBD", "VBN") and form != lemma:
                        inflections[lemma].add((fine, form))
                elif (
                    tag in ("NOUN", "PROPN")
                    or (tag == "ADJ" and tree.labels[i] == "amod")
                    or (tag == "ADV" and form.endswith("ly"))
                ):
                    pools[f"{tag} {fine}"][form] += 1
                    if tag == "NOUN" and tree.labels[i] == "compound":
                        pools["compound"][form] += 1

        for word in vocabulary:
            singular = lemmatise(word, "NOUN")
            if singular != word and singular in pools["NOUN NN"]:
                pools["NOUN NNS"][word] += _MIN_COUNT
                if singular in pools["ADJ JJ"]:  # such as "criminal"
                    pools["adjective or noun"][singular] = _MIN_COUNT
            lemma = lemmatise(word, "VERB")
            for ending, tags in _ENDINGS.items():
                if word.endswith(ending) and word != lemma:
                    inflections[lemma].update((tag, word) for tag in tags)
        for lemma, counts in frames.items():
            for frame, count in counts.items():
                if count >= 0.25 * counts.total() and lemma not in ("be", "have"):
                    for tag, form in sorted({("VB", lemma), ("VBP", lemma), *inflections[lemma]}):
                        pools[f"{frame} {tag}"][form] += max(count, _MIN_COUNT)

        self._pools = {}
        for name, counts in pools.items():
            forms = [form for form, count in counts.items() if count >= _MIN_COUNT]
            # The square root gives rare words a turn.
            self._pools[name] = forms, list(accumulate(counts[form] ** 0.5 for form in forms))

    def draw(self, pool: str, generator: random.Random) -> str:
        forms, weights = self._pools[pool]
        return generator.choices(forms, cum_weights=weights)[0]
