"""The built-in parser: tokens, then tags and arcs together, then lemmas. It loads no Numba."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

import numpy as np

from ccds_spark._util.arrays import Ints
from ccds_spark._util.arrow import to_numpy
from ccds_spark.errors import Unscorable
from ccds_spark.syntax.english.lemmas import lemmatise
from ccds_spark.syntax.english.network import Network
from ccds_spark.syntax.english.tokens import tokenise
from ccds_spark.syntax.trees import MAX_TREE_TOKENS, Tree, too_long

_BLOCK_TOKENS = 768  # Larger blocks fall out of the processor's cache.


def parse(texts: Sequence[str]) -> list[list[Tree] | Unscorable]:
    """The trees of each text's sentences. A text with too long a sentence gets the reason.

    >>> [[tree]] = parse(["The dogs chased a cat"])
    >>> print(tree)
    (nsubj (det The) dogs) chased (obj (det a) cat)
    >>> tree.lemmas[2], tree.tags[2], tree.fine_tags[2]
    ('chase', 'VERB', 'VBD')
    """
    forms, offsets, documents = tokenise(texts)
    lengths = np.diff(offsets)
    refused = documents[lengths > MAX_TREE_TOKENS]
    is_kept = ~np.isin(documents, refused)
    tokens = to_numpy(forms.indices)[np.repeat(is_kept, lengths)]
    trees = parse_tokens(forms.dictionary.to_pylist(), tokens, lengths[is_kept])

    bounds = np.searchsorted(documents[is_kept], np.arange(len(texts) + 1)).tolist()
    results: list[list[Tree] | Unscorable] = [trees[start:stop] for start, stop in pairwise(bounds)]
    for document in refused:
        results[document] = too_long()
    return results


def parse_tokens(forms: Sequence[str], tokens: Ints, lengths: Ints) -> list[Tree]:
    """Parse text that is already split: `tokens` index `forms`, in sentences of these lengths."""
    if len(tokens) == 0:
        return []
    network = load_network()
    vectors = network.embed(forms)
    heads, labels, tags = np.empty((3, len(tokens)), np.int64)
    for block in _blocks(lengths):
        heads[block], labels[block], tags[block] = network(vectors[tokens[block.T]])

    coarse, fine = zip(*map(str.split, network.tags), strict=True)
    pairs, pair_of_token = np.unique(tags * len(forms) + tokens, return_inverse=True)
    tagged = (divmod(pair, len(forms)) for pair in pairs.tolist())
    lemmas = [lemmatise(forms[form], coarse[tag]) for tag, form in tagged]
    columns = (
        _take(forms, tokens),
        _take(lemmas, pair_of_token),
        _take(coarse, tags),
        _take(fine, tags),
        heads.tolist(),
        _take(network.labels, labels),
    )
    spans = [slice(*bounds) for bounds in pairwise([0, *np.cumsum(lengths).tolist()])]
    return list(map(Tree, *([column[span] for span in spans] for column in columns)))


@cache
def load_network() -> Network:
    with files(__package__).joinpath("parser.npz").open("rb") as file, np.load(file) as arrays:
        return Network(dict(arrays))


def _blocks(lengths: Ints) -> Iterator[Ints]:
    """The tokens' positions, in blocks whose rows are sentences of one length."""
    starts = np.cumsum(lengths) - lengths
    for length in set(lengths.tolist()):
        positions = starts[lengths == length, None] + np.arange(length)
        yield from np.array_split(positions, -(-positions.size // _BLOCK_TOKENS))


def _take(strings: Sequence[str], indices: Ints) -> list[str]:
    return np.array(strings, object)[indices].tolist()
