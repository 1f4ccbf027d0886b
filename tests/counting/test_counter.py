from collections import Counter as Bag
from collections import defaultdict
from itertools import product

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ccds_spark.counting.buckets import plan_buckets
from ccds_spark.counting.counter import Counter, Occurrences
from ccds_spark.counting.settings import CountSettings
from ccds_spark.counting.tally import Packing
from ccds_spark.counting.text import Text
from tests import slow

WORDS = ["a/NOUN", "b/NOUN", "c/VERB", "d/ADJ", "e/ADV", "be/VERB", "the/DET", "x/PROPN", ",/PUNCT"]
SENTENCES = st.lists(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=14), min_size=1, max_size=12
)
NO_ARCS = (np.empty(0, np.int32),) * 3


def mask(test):
    return np.array([bool(test(word)) for word in WORDS])


def text_of(sentences):
    words = np.array([WORDS.index(word) for sentence in sentences for word in sentence], np.int32)
    return Text(words, np.cumsum([0, *map(len, sentences)]))


def counter_for(sentences, basis, window, max_keys):
    seen = np.bincount(text_of(sentences).words, minlength=len(WORDS))
    masks = mask(slow.is_content), mask(basis.__contains__), mask(",/PUNCT".__eq__)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ccds_spark.counting.counter.MAX_KEYS", max_keys)
        return Counter(seen, *masks, CountSettings(window=window), pa.array(WORDS))


def count(counter, parts):
    blocks = defaultdict(list)
    for text, arcs in parts:
        for bucket, block in counter.scatter(text, arcs):
            blocks[bucket].append(block)
    tables = defaultdict(dict)
    for bucket in blocks:
        for table, columns in counter.gather(bucket, blocks[bucket]):
            rows = list(zip(*(column.tolist() for column in columns), strict=True))
            assert rows == sorted(rows)
            for *key, times in rows:
                assert tuple(key) not in tables[table]
                tables[table][tuple(key)] = times
    return tables


@settings(max_examples=300)
@given(
    SENTENCES,
    st.sets(st.sampled_from(WORDS[:-1])),
    st.integers(1, 6),
    st.sampled_from([1, 100, 400, 10**6]),
    st.integers(1, 4),
)
def test_counts_equal_the_slow_counters_however_the_work_is_split(
    sentences, basis, window, max_keys, parts
):
    counter = counter_for(sentences, basis, window, max_keys)
    shares = filter(None, (sentences[i::parts] for i in range(parts)))
    tables = count(counter, [(text_of(share), NO_ARCS) for share in shares])
    pairs, triples = slow.windows(sentences, basis, window)
    assert {(WORDS[w], WORDS[c]): n for (w, c), n in tables["pairs"].items()} == pairs
    spelt = {
        (WORDS[w], *sorted([WORDS[a], WORDS[b]])): n for (w, a, b), n in tables["triples"].items()
    }
    assert spelt == triples


@given(
    st.data(), st.lists(st.sampled_from(WORDS), min_size=1, max_size=8), st.sampled_from([1, 10**6])
)
def test_arguments_and_clauses_equal_the_slow_counters(data, sentence, max_keys):
    position = st.integers(0, len(sentence) - 1)
    arcs = data.draw(st.lists(st.tuples(position, position, st.integers(0, 2)), unique=True))
    text = text_of([sentence])
    columns = tuple(np.array(arcs, np.int32).reshape(-1, 3).T)
    tables = count(counter_for([sentence], set(), 2, max_keys), [(text, columns)] * 2)
    ids = text.words.tolist()
    arcs = [arc for arc in arcs if slow.is_content(sentence[arc[0]])]
    assert tables["arguments"] == Bag([(ids[p], r, ids[n]) for p, n, r in arcs] * 2)
    clauses = [
        (ids[p], ids[s], ids[o])
        for (p, s, r), (q, o, t) in product(arcs, arcs)
        if (p, r, t) == (q, 0, 1)
    ]
    assert tables["clauses"] == Bag(clauses * 2)


def test_a_very_frequent_word_is_sent_as_counts_and_not_as_windows():
    sentences = [["a/NOUN"] * 11] * 2000 + [["b/NOUN", "a/NOUN"]]
    counter = counter_for(sentences, {"a/NOUN"}, 5, max_keys=49_000)
    blocks = list(counter.scatter(text_of(sentences), NO_ARCS))
    raw = [block for _, block in blocks if isinstance(block, Occurrences)]
    assert [len(block.windows.words) for block in raw] == [1]
    assert len(blocks) == 1 + 23  # 22,001 occurrences, 1,000 at a time
    found = count(counter, [(text_of(sentences), NO_ARCS)])["triples"][0, 0, 0]
    assert found == slow.windows(sentences, {"a/NOUN"}, 5)[1]["a/NOUN", "a/NOUN", "a/NOUN"]


@given(st.lists(st.integers(0, 30), min_size=1), st.integers(1, 40), st.integers(1, 9))
def test_a_bucket_fits_its_capacity_or_is_one_hot_word(work, capacity, span):
    buckets = plan_buckets(np.array(work), capacity, span)
    runs = np.split(np.array(work), buckets.starts[1:])
    assert buckets.starts[0] == 0
    for run, hot in zip(runs, buckets.hot, strict=True):
        assert 1 <= len(run) <= span
        assert len(run) == 1 and run[0] > capacity if hot else run.sum() <= capacity


def test_keys_hold_the_largest_ids_of_a_huge_vocabulary():
    packing = Packing(start=2**27, bits=28)
    row = [packing.start + packing.max_span - 1, 2**28 - 1, 2**28 - 2]
    keys = packing.pack(*np.array(row, np.int32)[:, None])
    assert keys[0] > 0
    assert [column[0] for column in packing.unpack(keys, 3)] == row
