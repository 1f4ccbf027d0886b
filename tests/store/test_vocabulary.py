import numpy as np
import pyarrow as pa
import pytest

from ccds_spark.counting.settings import CountSettings
from ccds_spark.store.tables import LAYOUTS
from ccds_spark.store.vocabulary import Vocabulary


@pytest.mark.parametrize("size", [0, 1, 63, 64, 65, 128, 300])
def test_every_word_is_found_and_no_other(size):
    words = [f"{'bé𝔷'[n % 3]}{n}/NOUN" for n in range(size)]
    table = pa.table([words, list(range(size)), [1] * size], schema=LAYOUTS["words"].schema)
    vocabulary = Vocabulary(table.sort_by("word"), CountSettings())
    assert list(map(vocabulary.find, words)) == list(range(size))
    assert vocabulary.spell(np.arange(size)[::-1]).to_pylist() == words[::-1]
    for absent in "", "a", "\U0010ffff", *(f"{word}S" for word in words):
        assert vocabulary.find(absent) is None
