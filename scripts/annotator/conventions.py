"""Bring spaCy's trees closer to Universal Dependencies, where the two disagree about arguments."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotator.treebank import Treebank
from ccds_spark._util.arrays import Ints

_TITLE = re.compile(
    r"(Mr|Mrs|Ms|Dr|Prof|Rev|St|Gen|Col|Lt|Sen|Rep|Gov)\.?|Miss|Sir|Lord|Lady|King|Queen|Prince"
    "|Princess|Emperor|Pope|Saint|President|Prime|Minister|Senator|Governor|Secretary|Captain"
    "|Admiral|Colonel|Professor|Bishop|Judge"
)


def raise_objects(silver: Treebank) -> Treebank:
    """In "let the dog go", spaCy has the dog as the subject of "go"; UD, as the object of "let"."""
    heads = silver.heads()
    is_finite = silver.is_in("fine", "VBD VBP VBZ MD")
    is_finite[heads[is_finite & silver.is_in("label", "aux auxpass")]] = True
    is_finite[heads[silver.is_in("label", "mark")]] = True
    small_clause = silver.is_in("label", "ccomp") & ~is_finite
    raised = silver.is_in("label", "nsubj nsubjpass") & small_clause[heads]
    raised &= heads[heads] < np.arange(len(silver))
    head = silver["head"].to_numpy()
    silver = silver.replace("head", pa.array(np.where(raised, head[heads], head)))
    return silver.replace("label", pc.if_else(raised, "dobj", silver["label"]))


def heads_of_names(gold: Treebank, silver: Treebank) -> tuple[Ints, Ints]:
    """For each run of proper nouns in `silver + gold`, its last position and that of its head.

    spaCy's head is always the last word. UD's is too in "Supreme Court", but in a person's name it
    is the first. A name counts as a person's unless its last word is also an ordinary word.
    """
    data = silver + gold
    forms, heads = data["form"].to_pylist(), data.heads()
    counts = Counter(forms)
    edges = np.diff(data.is_in("tag", "PROPN").astype(np.int8), prepend=0, append=0)

    def is_name(i: int, odds: float) -> bool:
        form = forms[i]
        return counts[form] > odds * counts[form.lower()] and not _TITLE.fullmatch(form)

    pairs = []
    for start, stop in zip(np.flatnonzero(edges > 0), np.flatnonzero(edges < 0), strict=True):
        run, last = range(start, stop), int(stop) - 1
        if start >= len(silver):
            head = max((i for i in run if heads[i] not in run), default=last)
        elif is_name(last, odds=2):
            head = next((i for i in run if is_name(i, odds=0.7)), last)
        else:
            head = last
        pairs.append((last, head))
    lasts, found = np.array(pairs).T
    return lasts, found
