"""Small corpora for the tests."""

import random

PEOPLE = ["farmer", "teacher", "doctor", "person", "student", "worker"]
ANIMALS = ["dog", "cat", "horse", "animal", "bird"]
PAPERS = ["contract", "agreement", "letter", "document", "book", "report"]
FOODS = ["apple", "fruit", "meal", "cake", "carrot"]
ADJECTIVES = ["old", "young", "small", "large", "new", "happy"]
PLACES = ["city", "garden", "house", "village", "office"]
EVENTS = [
    (PEOPLE, ["signed", "wrote", "published", "received"], PAPERS),
    (PEOPLE + ANIMALS, ["ate", "wanted", "carried"], FOODS),
    (ANIMALS, ["chased", "followed", "watched"], ANIMALS + PEOPLE),
]


def prose(sentences, seed=0):
    """Simple English, a sentence a line."""
    choose = random.Random(seed).choice

    def noun(nouns):
        return f"{choose(['', '', choose(ADJECTIVES) + ' '])}{choose(nouns)}"

    lines = []
    for _ in range(sentences):
        subjects, verbs, objects = choose(EVENTS)
        place = choose(["", f" in the {noun(PLACES)}", f", near the {noun(PLACES)}"])
        lines.append(f"The {noun(subjects)} {choose(verbs)} the {noun(objects)}{place}.\n")
    return "".join(lines)


def conllu(sentences):
    """CoNLL-U for sentences of `lemma/TAG`, or of (word, head, relation) with heads from 1."""
    lines = []
    for sentence in sentences:
        for position, token in enumerate(sentence, 1):
            word, head, relation = (token, 0, "root") if isinstance(token, str) else token
            lemma, tag = word.rsplit("/", 1)
            lines.append(f"{position}\t{lemma}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n")
        lines.append("\n")
    return "".join(lines)


VERB_OBJECT = """\
sign contract,write agreement,T
write agreement,sign contract,F
eat apple,want fruit,T
want fruit,eat apple,F
chase cat,follow animal,T
follow animal,chase cat,F
publish report,write document,T
write document,publish report,F
sign zyzzyva,write document,T
write document,sign zyzzyva,F
"""
