"""Users' code is opened in a process that cannot import it, as on an executor."""

import subprocess
import sys

import pytest

SEND = """
import pickle, sys
from ccds_spark.spark.user_code import Shipped
from own import score
sys.stdout.buffer.write(pickle.dumps(Shipped(score)))
"""
RECEIVE = "import pickle, sys; print(pickle.load(sys.stdin.buffer).open()())"

LAZY_ATTRIBUTE = """
from functools import cached_property
class Own:
    @cached_property
    def weight(self):
        return 7
    def score(self):
        return self.weight
score = Own().score
"""
PROJECTS = {
    "a cached property": {"own.py": LAZY_ATTRIBUTE},
    "a package with no __init__.py": {
        "own.py": "import parts.weights\ndef score(): return parts.weights.SEVEN",
        "parts/weights.py": "SEVEN = 7",
    },
    "modules that refer to their package": {
        "own.py": "import parts.sums\ndef score(): return parts.sums.total()",
        "parts/__init__.py": "",
        "parts/sums.py": "import parts.weights\ndef total(): return parts.weights.SEVEN",
        "parts/weights.py": "SEVEN = 7",
    },
}


@pytest.mark.parametrize("name", PROJECTS)
def test_own_code_runs_where_it_cannot_be_imported(name, tmp_path):
    project = tmp_path / "project"
    for path, text in PROJECTS[name].items():
        (project / path).parent.mkdir(exist_ok=True)
        (project / path).write_text(text)
    sent = subprocess.check_output([sys.executable, "-c", SEND], cwd=project)
    printed = subprocess.check_output([sys.executable, "-c", RECEIVE], cwd=tmp_path, input=sent)
    assert printed.split() == [b"7"]
