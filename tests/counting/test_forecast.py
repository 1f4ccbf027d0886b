import numpy as np
import pytest

from ccds_spark.counting.forecast import Forecast, typical_frequencies
from tests import slow


@pytest.mark.parametrize(("window", "basis_size"), [(2, 20), (5, 200), (20, 100)])
def test_the_forecast_is_near_the_real_number_of_rows(window, basis_size):
    random = np.random.default_rng(0)
    words = [f"w{n}/NOUN" if n % 2 else f"w{n}/DET" for n in range(2000)]
    shares = 1 / np.arange(5, 2005)
    drawn = random.choice(words, 30_000, p=shares / shares.sum()).tolist()
    ends = np.sort(random.choice(30_000, 1500, replace=False))
    sentences = [drawn[a:b] for a, b in zip([0, *ends], [*ends, 30_000], strict=True)]

    content, seen = slow.commonest(sentences), slow.frequencies(sentences)
    frequencies = np.array([seen[word] for word in content])
    forecast = Forecast(frequencies[:basis_size], 30_000, len(sentences), window)
    pairs, triples = slow.windows(sentences, set(content[:basis_size]), window)
    for width, rows in (2, pairs), (3, triples):
        assert 1 / 2 < forecast.rows(frequencies, width) / len(rows) < 2


def test_no_words_and_no_contexts_have_no_rows():
    some, none = np.array([5, 3]), np.array([], int)
    assert Forecast(some, 20, 2, 5).rows(none, 3) == Forecast(0 * some, 20, 2, 5).rows(some, 3) == 0
    assert not len(typical_frequencies(0))
