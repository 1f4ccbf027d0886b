"""Bring a corpus's own annotation into the one scheme that annotators also use."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Bools, Ints
from ccds_spark._util.strings import matches
from ccds_spark.corpus import tagsets
from ccds_spark.syntax.dependencies import arcs_from_dependencies
from ccds_spark.syntax.joining import join_tokens
from ccds_spark.syntax.sentences import Arcs, Batch, Sentences

MAX_ANNOTATED_TOKENS = 10_000
"""A corpus's own sentences are kept whole, up to this length."""

_NO_LEMMA = ("", "_", "<unknown>", "@card@", "@ord@")
_ALWAYS = {
    **dict.fromkeys(["be/VERB", "are/VERB", "am/VERB"], "be/AUX"),  # ukWaC has all three lemmas.
    "have/AUX": "have/VERB",
    "do/AUX": "do/VERB",
}
_AUXILIARIES = {"have/VERB": "have/AUX", "do/VERB": "do/AUX"}


@dataclass(frozen=True)
class Syntax:
    parsed: Bools  # for each sentence, whether it has a tree
    heads: Ints  # for each token, a position in the batch or -1
    labels: pa.DictionaryArray


@dataclass(frozen=True)
class Tagged:
    """Sentences as a corpus wrote them. Work is done once for each type of token."""

    types: pa.RecordBatch  # form, lemma and tag
    tagset: Mapping[str, str]  # has every tag
    tokens: Ints  # each token's row in `types`
    offsets: Ints
    documents: Ints  # for each sentence, its index in `sources` and `ids`
    sources: list[str]
    ids: list[str]
    syntax: Syntax | None = None


def standardise(tagged: Tagged) -> Batch:
    words = _words(tagged.types, tagged.tagset).dictionary_encode()
    tokens = words.indices.to_numpy()[tagged.tokens]
    vocabulary, tokens = _mark_auxiliaries(words.dictionary, tokens, tagged.offsets)
    forms = pc.ascii_trim_whitespace(tagged.types["form"]).dictionary_encode().take(tagged.tokens)
    arcs, texts = _arcs(tagged, forms, vocabulary, tokens), join_tokens(forms, tagged.offsets)
    sentences = Sentences(vocabulary, tokens, tagged.offsets, tagged.documents, arcs, texts)
    return Batch(sentences, tagged.sources, tagged.ids)


def _look_up(keys: pa.StringArray, table: Mapping[str, str]) -> pa.StringArray:
    """Null where the table has no entry."""
    return pa.array(table.values()).take(pc.index_in(keys, pa.array(table.keys())))


def _words(types: pa.RecordBatch, tagset: Mapping[str, str]) -> pa.StringArray:
    tags = _look_up(types["tag"], tagset)
    lemmas = pc.ascii_lower(types["lemma"])
    odd = pc.or_(
        pc.is_in(lemmas, pa.array(_NO_LEMMA)), pc.match_substring_regex(lemmas, "[^!-{]|.-[a-z]$")
    )  # white space, "|", all that is not ASCII, and a suffix such as "-n"
    columns = (column.filter(odd).to_pylist() for column in (types["form"], lemmas, tags))
    lemmas = pc.replace_with_mask(lemmas, odd, pa.array(map(_lemma, *columns), pa.string()))
    exceptions = _look_up(pc.binary_join_element_wise(lemmas, types["tag"], "/"), tagsets.BY_LEMMA)
    words = pc.binary_join_element_wise(lemmas, pc.coalesce(exceptions, tags), "/")
    return pc.coalesce(_look_up(words, _ALWAYS), words)


def _lemma(form: str, lemma: str, tag: str) -> str:
    if (suffix := re.search(r"(?<=.)-[a-z]$", lemma)) and suffix[0] not in form.lower():
        lemma = lemma[:-2]  # Sketch Engine's releases add the part of speech: "dog-n".
    if lemma.strip() in _NO_LEMMA:
        from ccds_spark.syntax.english.lemmas import lemmatise

        lemma = form if tag in ("NUM", "PUNCT") else lemmatise(form.strip(), tag)
    elif "|" not in form:
        lemma = lemma.partition("|")[0] or lemma  # TreeTagger's doubt: "lay|lie"
    return "_".join(unicodedata.normalize("NFC", lemma.lower()).split()) or "_"


def _mark_auxiliaries(
    vocabulary: pa.StringArray, tokens: Ints, offsets: Ints
) -> tuple[pa.StringArray, Ints]:
    """Have and do are auxiliaries before "not" or a verb, with adverbs or pronouns between.

    Most tag sets do not say, so one rule decides for all, and a text reads the same in each.
    """
    passed = matches(vocabulary, "/(ADV|PRON)$")
    decisive = matches(vocabulary, "/(VERB|AUX)$|^not/")
    tokens = tokens.copy()
    for verb, auxiliary in _AUXILIARIES.items():
        found = np.flatnonzero(tokens == vocabulary.index(verb).as_py())
        ends = offsets[np.searchsorted(offsets, found, "right")]
        for distance in range(1, 5):
            found, ends = found[found + distance < ends], ends[found + distance < ends]
            following = tokens[found + distance]
            tokens[found[decisive[following]]] = -1
            found, ends = found[passed[following]], ends[passed[following]]
        tokens[tokens < 0] = len(vocabulary)
        vocabulary = pa.concat_arrays([vocabulary, pa.array([auxiliary])])
        passed, decisive = np.append(passed, False), np.append(decisive, True)
    used = np.bincount(tokens, minlength=len(vocabulary)) > 0
    return vocabulary.filter(pa.array(used)), (np.cumsum(used, dtype=np.int32) - 1)[tokens]


def _arcs(
    tagged: Tagged, forms: pa.DictionaryArray, vocabulary: pa.StringArray, tokens: Ints
) -> Arcs:
    """From dependencies in the sentences that have them, and from tags in the others."""
    syntax, offsets = tagged.syntax, tagged.offsets
    if syntax is None:
        return _arcs_from_tags(forms, vocabulary, tokens, offsets)
    arcs = arcs_from_dependencies(
        vocabulary, tokens, offsets, syntax.heads, syntax.labels, tagged.sources, tagged.documents
    )
    if syntax.parsed.all():
        return arcs
    guessed = _arcs_from_tags(forms, vocabulary, tokens, offsets)
    wanted = ~np.repeat(syntax.parsed, np.diff(offsets))[guessed.predicates]
    both = [np.concatenate([a, b[wanted]]) for a, b in zip(arcs, guessed, strict=True)]
    order = np.argsort(both[0], kind="stable")
    return Arcs(*(column[order] for column in both))


def _arcs_from_tags(
    forms: pa.DictionaryArray, vocabulary: pa.StringArray, tokens: Ints, offsets: Ints
) -> Arcs:
    from ccds_spark.syntax.english.arguments import find_arcs  # It loads Numba.

    return find_arcs(forms, vocabulary, tokens, offsets)
