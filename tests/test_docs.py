"""The examples in README.md and docs/*.md run.

A comment on the line before a fenced block marks it:

    <!-- run -->           python: runs, and keeps its names for the page's later blocks
                           sh: each line runs, and must succeed
                           console: likewise each line after "$ "; the output is not compared
    <!-- file: NAME -->    the block is saved as NAME

Each page starts in a folder with `texts/`, a `store` built from that, and a labelled `pairs.csv`.
The store knows only the words of `tests/texts.py`, such as dog, animal, sign contract and write
agreement. `ccds-spark` lines without pipes or redirection share the tests' Spark session.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ccds_spark.cli import main
from ccds_spark.stages.pipeline import Pipeline
from tests.conftest import SMALL
from tests.texts import VERB_OBJECT, prose

ROOT = Path(__file__).parents[1]
MARK = r"^<!-- (?:run|file: (\S+)) -->$"
BLOCK = re.compile(MARK + r"\n+```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = {
    page.name: page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


@pytest.fixture(scope="module")
def pristine(spark, tmp_path_factory):
    """A store remembers where its corpus is, so every page works at the one path."""
    folder = tmp_path_factory.mktemp("docs")
    (folder / "work" / "texts").mkdir(parents=True)
    (folder / "work" / "texts" / "text.txt").write_text(prose(2000))
    (folder / "work" / "pairs.csv").write_text("premise,hypothesis,label\n" + VERB_OBJECT)
    settings = SMALL | {"score.resamples": 50, "score.recast_resamples": 10}
    Pipeline(folder / "work" / "store", settings).run(folder / "work" / "texts")
    return shutil.copytree(folder / "work", folder / "pristine")


def run_line(line):
    words = shlex.split(line, comments=True)
    if words[:1] == ["ccds-spark"] and not set(line) & set("|<>&;$"):
        assert main(words[1:]) == 0, line
    else:
        subprocess.run(line, shell=True, check=True)


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if "<!-- run" in text])
def test_a_pages_examples_run(name, pristine, monkeypatch):
    work = pristine.with_name("work")
    shutil.rmtree(work)
    monkeypatch.chdir(shutil.copytree(pristine, work))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    monkeypatch.syspath_prepend(work)  # as for a script in that folder
    blocks, names = BLOCK.findall(PAGES[name]), {}
    assert len(blocks) == len(re.findall(MARK, PAGES[name], re.MULTILINE)), "a mark has no block"
    for file, language, code in blocks:
        if file:
            Path(file).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(compile(code, name, "exec"), names)
        else:
            prompt = {"sh": "", "bash": "", "console": "$ "}[language]
            for line in code.replace("\\\n", " ").splitlines():
                if line.startswith(prompt):
                    run_line(line.removeprefix(prompt))
