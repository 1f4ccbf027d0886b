"""Part-of-speech tags, by a greedy averaged perceptron (Collins, 2002)."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Ints
from ccds_spark._util.jit import kernel
from ccds_spark._util.strings import mask, matches
from ccds_spark.syntax.english.features import feature, hash_strings, parse_templates, spread
from ccds_spark.syntax.words import TAGS

# Some tags are split by their Penn tag, since the finer history predicts the next tag better.
LABELS = (
    *TAGS, "NOUN NNS", "PROPN NNPS", "VERB VBD", "VERB VBG", "VERB VBN", "VERB VBP", "VERB VBZ",
    "AUX MD", "AUX VB", "PRON PRP$", "PRON WDT", "PRON WP", "PART TO", "PART POS", "ADP RP",
)  # fmt: skip
LABEL_COUNT = len(LABELS)
BITS = 17

# A word's `class` is the set of labels that it had in training. `tag-1` is the label just chosen.
_ATOMS = (
    "word-2", "word-1", "word", "word+1", "word+2",
    "class", "class+1", "class+2", "shape-1", "shape", "shape+1", "tag-2", "tag-1",
    "prefix", "suffix1", "suffix2", "suffix3", "suffix4", "suffix3+1",
)  # fmt: skip
_TEMPLATES = parse_templates(
    _ATOMS,
    (
        "word", "word shape", "class shape", "prefix", "suffix1 shape",
        "suffix2", "suffix3", "suffix4", "word-2", "word-1", "word+1", "suffix3+1",
        "word-1 class", "word+1 class", "word class+1", "word tag-1",
        "shape-1 shape shape+1", "class+1 class+2", "tag-2 tag-1",
        "tag-1 class class+1", "tag-2 tag-1 class", "tag-1 suffix2 shape",
    ),
)  # fmt: skip
ATOM_COUNT, FEATURE_COUNT = len(_ATOMS), len(_TEMPLATES)

# The columns of `describe_forms`. `SURE` is the label of a word that always has the same, or -1.
WORD, CLASS, SHAPE, PREFIX, SUFFIX1, SUFFIX2, SUFFIX3, SUFFIX4, SURE = range(9)
# The bits of a shape. The first three are about letter case.
_CAPITALISED, _UPPER, _LOWER, _LETTERS, _DIGITS, _HYPHEN, _CASELESS = (1 << i for i in range(7))

# Punctuation must never take a window position, whatever stands around it.
_PUNCTUATION = r'^[.,;:!?"()\[\]{}\p{Pd}]+$'

_COARSE = np.array([TAGS.index(label.split()[0]) for label in LABELS], np.int8)


def tag(forms: pa.DictionaryArray, offsets: Ints, model: Mapping[str, Ints]) -> Ints:
    """Each token's index in `words.TAGS`."""
    table, tokens, shapes, positions = prepare(forms, offsets, model)
    # Half of all tokens are words such as "the", whose label is never in doubt.
    labels = table[:, SURE].astype(np.int8).take(tokens)
    doubtful = positions.compress(labels.take(positions) < 0)
    scratch = np.empty(ATOM_COUNT, np.int64), np.empty(FEATURE_COUNT, np.uint64)
    _tag(table, tokens, shapes, doubtful, model["weights"], labels, *scratch)
    return _COARSE.take(labels.take(positions))


def prepare(
    forms: pa.DictionaryArray, offsets: Ints, model: Mapping[str, Ints]
) -> tuple[Ints, Ints, Ints, Ints]:
    """The table of forms; the tokens and their shapes, with margins; and the tokens' positions."""
    table = describe_forms(forms.dictionary, model)
    indices = forms.indices.to_numpy()
    tokens, positions = spread(indices, offsets, blank=len(table) - 1)
    shapes = table[:, SHAPE].astype(np.int8).take(tokens)

    # Case says nothing in a sentence that is all in capitals, or has none.
    seen = np.bitwise_or.reduceat(shapes, positions[offsets[:-1]])
    caseless = (seen & (_CAPITALISED | _UPPER) == 0) | (seen & (_CAPITALISED | _LOWER) == 0)
    affected = positions[np.repeat(caseless, np.diff(offsets))]
    shapes[affected] = shapes[affected] & ~(_CAPITALISED | _UPPER | _LOWER) | _CASELESS
    return table, tokens, shapes, positions


def describe_forms(forms: pa.StringArray, model: Mapping[str, Ints]) -> Ints:
    """A row of atoms for each form, and a last row for the margins."""
    lower = pc.utf8_lower(forms)
    table = np.zeros((len(forms) + 1, 9), np.int32)
    rows = table[:-1]
    rows[:, WORD] = words = hash_strings(lower)
    rows[:, PREFIX] = hash_strings(lower, stop=3)
    for length, column in enumerate((SUFFIX1, SUFFIX2, SUFFIX3, SUFFIX4), 1):
        rows[:, column] = hash_strings(lower, start=-length)
    found = np.searchsorted(model["words"], words).clip(max=len(model["words"]) - 1)
    is_known = model["words"][found] == words
    rows[:, CLASS] = np.where(is_known, model["classes"][found], -1)
    rows[:, SURE] = np.where(is_known, model["sure"][found], -1)
    rows[matches(forms, _PUNCTUATION), SURE] = LABELS.index("PUNCT")
    table[-1, SURE] = LABEL_COUNT

    is_upper, is_lower = pc.utf8_is_upper(forms), pc.utf8_is_lower(forms)
    for bit, test in {
        _CAPITALISED: pc.and_not(pc.not_equal(forms, lower), is_upper),
        _UPPER: is_upper,
        _LOWER: is_lower,
        _LETTERS: pc.utf8_is_alpha(forms),
        _DIGITS: pc.match_substring_regex(forms, r"\d"),
        _HYPHEN: pc.match_substring(forms, "-"),
    }.items():
        rows[:, SHAPE] |= bit * mask(test)
    return table


@kernel
def find_features(
    table: Ints, tokens: Ints, shapes: Ints, labels: Ints, i: int, atoms: Ints, features: Ints
) -> None:
    """Fill `features` for position i. `atoms` is scratch space, filled in `_ATOMS`' order."""
    for k in range(5):
        atoms[k] = table[tokens[i - 2 + k], WORD]
    for k in range(3):
        atoms[5 + k] = table[tokens[i + k], CLASS]
        atoms[8 + k] = shapes[i - 1 + k]
    atoms[11] = labels[i - 2]
    atoms[12] = labels[i - 1]
    for k in range(5):
        atoms[13 + k] = table[tokens[i], PREFIX + k]
    atoms[18] = table[tokens[i + 1], SUFFIX3]
    for k in range(FEATURE_COUNT):
        a, b, c = _TEMPLATES[k, 0], _TEMPLATES[k, 1], _TEMPLATES[k, 2]
        features[k] = feature(k, atoms[a], atoms[b], atoms[c], BITS)


@kernel
def _tag(
    table: Ints,
    tokens: Ints,
    shapes: Ints,
    positions: Ints,
    weights: Ints,
    labels: Ints,
    atoms: Ints,
    features: Ints,
) -> None:
    for i in positions:
        find_features(table, tokens, shapes, labels, i, atoms, features)
        # Written so that LLVM scores many labels at once: no stores, no branches, a trip count
        # that it cannot unroll, and ufuncs, since Numba's operators widen to 64 bits.
        best = np.int32(-(1 << 30))
        for label in range(weights.shape[1]):
            score = np.int32(0)
            for k in range(FEATURE_COUNT):
                score = np.add(score, np.int32(weights[features[k], label]))
            # The label rides in the low bits of its score.
            best = max(best, np.add(np.multiply(score, np.int32(LABEL_COUNT)), np.int32(label)))
        labels[i] = best % LABEL_COUNT
