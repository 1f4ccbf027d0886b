import pytest

from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.errors import CcdsError
from ccds_spark.scoring.selection import BASELINE, DEFAULT, MODELS, scorer, select


def names(*choices):
    return [str(each.info) for each in select(choices)]


def test_selecting_by_name():
    assert names()[:3] == ["aligned:probability", "frequency:difference", "verb-only:r-kl"]
    twice = names("relational:cosine", ("relational", "cosine"))
    assert twice == ["relational:cosine", "frequency:difference"]
    assert [each.info for each in select(["frequency"])] == [BASELINE.info]
    assert {chosen.name for chosen in select(["all"])} == set(MODELS)
    assert set(names()) <= set(names("all"))


def test_either_name_may_be_left_out():
    assert scorer(None, None) == DEFAULT
    assert scorer("density-gram", None).info[:2] == ("density-gram", "r-n")
    assert scorer(None, "cosine").info[:2] == ("additive", "cosine")
    assert scorer(None, "probability") == DEFAULT
    assert scorer(None, "difference") == BASELINE


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("adittive", "unknown model 'adittive'; choose from aligned, .*additive"),
        ("aligned:cosine", "aligned has only its own measure, probability"),
        ("no_such_module.model", "cannot be imported: No module named 'no_such_module'"),
        ("math.pi", "math.pi must be an instance of PhraseModel or Scorer"),
        ("additive:math.hypot", "must be an instance of Measure"),
        ("", "unknown model ''"),
        ("skew:", "unknown measure ''; choose from r-kl, "),
        ("additive:r-n", "does not accept the vector meanings .* choose from r-kl, .*sapinc"),
        ("density-context:sapinc", "choose from r-n, r-n-exact, r-js, r-alpha-skew, entropy-diff"),
    ],
)
def test_a_bad_name_lists_the_choices_in_one_line(name, message):
    with pytest.raises(CcdsError, match=message) as error:
        select([name])
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("key", "value"),
    [("smoothing", 1), ("smoothing", float("nan")), ("alpha", 0), ("seed", -1), ("resamples", -1)],
)
def test_a_bad_setting_is_named(key, value):
    with pytest.raises(CcdsError, match=f"score.{key} must be"):
        ScoreSettings(**{key: value})
