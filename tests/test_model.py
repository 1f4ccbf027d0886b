import doctest
import inspect

import pytest

import ccds_spark
from ccds_spark import Model


def test_the_examples_in_models_docstrings_run(built):
    names = {"store": built, "model": Model.open(built)}
    failed, tried = doctest.testmod(inspect.getmodule(Model), extraglobs=names)
    assert (failed, tried > 15) == (0, True)


@pytest.mark.parametrize("name", ["Model", "Pipeline", "Scorer"])
def test_every_public_method_has_a_docstring(name):
    public = [method for method in vars(getattr(ccds_spark, name)) if not method.startswith("_")]
    methods = (getattr(getattr(ccds_spark, name), method) for method in public)
    assert [m for m in methods if inspect.isroutine(m) and not m.__doc__] == []
