"""What people call a dataset's columns. Names are compared without case or punctuation."""

import re
from collections.abc import Sequence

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
LABELS = (
    "label", "goldlabel", "labels", "gold", "entails", "entailment", "entailed",
    "entailmentlabel", "entailmentjudgment", "class",
)  # fmt: skip
RATINGS = (
    "rating", "score", "avgscore", "simlex999", "meanrating", "avgrating", "averagerating",
    "meanscore", "averagescore", "avgjudgement", "judgement", "judgment", "similarity", "input",
    "mean", "average",
)  # fmt: skip
ALL_SCORES = ("scores", "ratings")  # every rater's score, in one cell or to the end of the row
RATER = ("participant", "rater", "annotator", "judge", "worker", "workerid")
ONE_RATER = re.compile(r"(rater|annotator|judge|participant|rating|score|r)\d+")
SHAPE = ("shape", "pos")
NOTES = ("note", "notes", "comment", "comments", "remark", "remarks")
OUR_READING = "premisereading"  # marks a sheet that `score` wrote
BOOKKEEPING = re.compile(
    r"|(pair|item)?id|idx|index|item|row|no|nr|number|unnamed\d+|fold|split"
    r"|count|freq|frequency|year|source"
)


def normalise(cell: str) -> str:
    """A heading as this module spells it.

    >>> normalise(" Word 1 "), normalise("Rating (1-7)")
    ('word1', 'rating')
    """
    return re.sub(r"\(.*?\)|[\W_]", "", cell[:100].lower())


def phrase_columns(names: Sequence[str]) -> tuple[Sequence[str], Sequence[str]] | None:
    """The columns whose cells spell the premise, and those that spell the hypothesis."""
    for premise, hypothesis in PHRASES:
        if premise in names and hypothesis in names:
            return [premise], [hypothesis]
    # GS2011 and ML2008 compare a sentence with itself, the verb replaced by a landmark.
    for sentence in ("subject", "verb", "object"), ("noun", "verb"):
        if {*sentence, "landmark"} <= set(names):
            return sentence, ["landmark" if name == "verb" else name for name in sentence]
    return None


def lone_phrase_column(names: Sequence[str]) -> tuple[str, str] | None:
    """A phrase column that is named, and its partner that is not."""
    for pair in PHRASES:
        for present, missing in pair, pair[::-1]:
            if present in names and missing not in names:
                return present, missing
    return None
