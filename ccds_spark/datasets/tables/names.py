"""What people call a dataset's columns, as `normalise` spells it."""

import re

PHRASES = (
    ("premise", "hypothesis"),
    ("premises", "hypotheses"),
    *(
        (stem + first, stem + second)
        for stem in ("word", "term", "phrase", "sentence", "entry", "text")
        for first, second in (("1", "2"), ("a", "b"))
    ),
    ("w1", "w2"),
    ("text", "hypothesis"),
    ("hyponym", "hypernym"),
    ("lhs", "rhs"),
)

# In each list an earlier name wins.
ROLES = {
    "label": (
        "label", "goldlabel", "labels", "gold", "entails", "entailment", "entailed",
        "entailmentlabel", "entailmentjudgment", "class",
    ),
    "rating": (
        "rating", "score", "avgscore", "simlex999", "meanrating", "avgrating", "averagerating",
        "meanscore", "averagescore", "avgjudgement", "judgement", "judgment", "similarity",
        "input", "mean", "average",
    ),
    "relation": ("relation",),
    "kind": ("kind", "genre", "heuristic", "category"),
    "split": ("split", "fold", "semevalset"),
    "shape": ("shape", "pos"),
    "rater": ("participant", "rater", "annotator", "judge", "worker", "workerid"),
}  # fmt: skip
ALL_SCORES = ("scores", "ratings")  # every rater's score, in one cell or to the end of the row
ONE_RATER = re.compile(r"(rater|annotator|judge|participant|rating|score|r)\d+")
NOTES = ("note", "notes", "comment", "comments", "remark", "remarks")
OUR_READING = "premisereading"  # marks a sheet that `score` wrote
BOOKKEEPING = re.compile(
    r"|(pair|item)?id|idx|index|item|row|no|nr|number|unnamed\d+|count|freq|frequency|year|source"
)
