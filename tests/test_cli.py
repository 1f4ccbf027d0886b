import json
import os
import pickle
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

from ccds_spark import CcdsError, Model
from ccds_spark.cli import main
from ccds_spark.cli.app import app
from ccds_spark.config import Settings, read_overrides
from ccds_spark.spark.java import java_problem
from ccds_spark.spark.tasks import Tasks
from ccds_spark.stages.pipeline import Pipeline
from tests.texts import VERB_OBJECT, conllu, prose

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def folder(spark, built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    (folder / "text.txt").write_text(prose(50))
    (folder / "pairs.txt").write_text(VERB_OBJECT)
    (folder / "bad.toml").write_text("[count]\nwindow = = 3\n")
    (folder / "nothing").mkdir()
    (folder / "blank.txt").touch()
    (folder / "built").symlink_to(built)
    Pipeline(folder / "ingested").ingest(folder / "text.txt")
    return folder


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run --corpus absent --store new", "absent: no such file"),
        ("run --corpus nothing --store new", "the corpus is empty"),
        ("run --corpus blank.txt --store new", "the corpus is empty"),
        ("run --corpus text.txt --store new --dataset absent.csv", "absent.csv: no such file"),
        ("run --corpus text.txt --store new --dataset pairs.txt --models bert", "unknown model"),
        ("run --corpus text.txt --store new --dataset pairs.txt --out text.txt", "is a file"),
        ("run --corpus text.txt --store .", "is not a store, and is not empty"),
        ("run --corpus text.txt --store ftp://host/store", "ftp:// is not supported"),
        ("run --corpus text.txt --store new --set count.windw=3", "did you mean count.window?"),
        ("run --corpus text.txt --store new --set count.window=0", "from 1 to 50, not 0"),
        ("run --corpus text.txt --store new --set count.window=2.5", "must be a whole number"),
        ("run --corpus text.txt --store new --set count.window", "--set takes key=value"),
        ("run --corpus text.txt --store new --set count.basis=dog", "write 'dog' as lemma/TAG"),
        ("run --corpus text.txt --store new --set space.reduction=pca", "must be nmf or svd"),
        ("run --corpus text.txt --store new --set ingest.annotator=x", "unknown annotator"),
        (
            "run --corpus text.txt --store new --config bad.toml",
            "bad.toml: Invalid value (at line 2",
        ),
        ("count --store new", "no store at"),
        ("refresh --store new", "no store at"),
        ("count --store ingested --set count.basis=gnu/NOUN", "not in the corpus: gnu/NOUN"),
        ("build --store ingested", "run `ccds-spark count`"),
        ("score --store ingested --dataset pairs.txt --out new", "run `ccds-spark count`"),
        ("entails --store ingested dog cat", "run `ccds-spark count`"),
        ("entails --store built dog cat --model additive --measure r-n", "choose from"),
        ("export nonsense --store built --out new", "choose from"),
        ("rollback --store ingested", "keeps no earlier snapshot"),
    ],
)
def test_a_mistake_gets_one_line_before_spark_starts(folder, monkeypatch, capsys, command, message):
    monkeypatch.chdir(folder)
    monkeypatch.setattr(Tasks, "spark", property(lambda _: pytest.fail("Spark was needed")))
    assert main(command.split()) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("ccds-spark: error: ") and message in line
    assert not (folder / "new").exists()


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        (None, "Java was not found; install Java 17"),
        ("echo 'java version \"1.8.0_202\"' >&2", "Java 8 is too old for Spark; install Java 17"),
        ("echo 'openjdk version \"11.0.2\" 2019-01-15' >&2", "Java 11 is too old"),
        ("echo 'Unable to locate a Java Runtime.' >&2; exit 1", "does not run; install"),
        ("echo 'openjdk version \"21\" 2023-09-19' >&2", None),
    ],
)
def test_missing_or_old_java_says_what_to_install(tmp_path, monkeypatch, script, problem):
    if script:
        (tmp_path / "java").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "java").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    assert problem in java_problem() if problem else java_problem() is None


def test_the_stages_one_by_one_remember_their_settings(spark, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sentence = ["the/DET", "dog/NOUN", ",/PUNCT", "ann/PROPN", "bark/VERB"]
    Path("a.conllu").write_text(conllu([sentence, ["./PUNCT"]]))
    Path("my.toml").write_text("\ufeff[count]\r\nwindow = 2\r\n[spark]\r\nui.enabled = false\r\n")
    for command in "ingest --corpus a.conllu --config my.toml", "count", "export tokens --out t":
        assert main([*command.split(), "--store", "store"]) == 0
    assert Model.open("store").pair_count("dog/NOUN", "bark/VERB") == 1
    assert pq.read_table("t")["words"].to_pylist() == [
        ["the/DET", "dog/NOUN", "ann/PROPN", "bark/VERB"]
    ]
    capsys.readouterr()
    main(["status", "--store", "store", "--json"])
    status = json.loads(capsys.readouterr().out)
    assert (status["settings"]["count.window"], status["sources"]["tokens"]) == (2, 6)
    main(["files", "pairs", "--store", "store"])
    assert len(pq.read_table(capsys.readouterr().out.split())) == 2


def test_the_printed_defaults_are_a_config_file(tmp_path, capsys):
    main(["settings"])
    (tmp_path / "all.toml").write_text(capsys.readouterr().out)
    assert read_overrides(tmp_path / "all.toml", []) == (Settings().flatten(), {})


def test_every_example_setting_in_conf_is_real(tmp_path):
    lines = (ROOT / "conf" / "local.toml").read_text().splitlines()
    text = "\n".join(line.removeprefix("# ") if " = " in line else line for line in lines)
    (tmp_path / "on.toml").write_text(text)
    ours, spark = read_overrides(tmp_path / "on.toml", [])
    assert ours["count.window"] == tomllib.loads(text)["count"]["window"]
    assert spark["spark.master"] == "local[4]"


def parsed(name, *arguments):
    return app.commands[name].make_context(name, list(arguments)).params


@pytest.mark.parametrize("name", app.commands)
def test_each_commands_help_has_an_example_that_parses(name, capsys):
    assert main([name, "-h"]) == 0
    example = capsys.readouterr().out.split("Example:\n")[1].splitlines()[0]
    program, command, *arguments = shlex.split(example)
    assert (program, command) == ("ccds-spark", name)
    parsed(name, *arguments)


@pytest.mark.parametrize(
    ("command", "key", "value"),
    [
        ("run --corpus a b --store s --corpus=c --corpus d e", "corpus", tuple("abcde")),
        ("score --dataset a b --out o --models x y", "dataset", ("a", "b")),
        ("refresh --models x y --forget a b --rebase", "models", ("x", "y")),
        ("refresh --forget a b --rebase", "forget", ("a", "b")),
        ("export --words=a vectors --out o --words -1 b", "words", ("a", "-1", "b")),
        ("count --set=a=1 --set b=2", "assignments", ("a=1", "b=2")),
        ("entails --set a=1 dog --shape VO cat", "shape", "vo"),
        ("word dog --top 1 --top 2", "top", 2),
        ("reproduce --out o" + " --word-pair a b c d" * 2, "word_pair", (tuple("abcd"),) * 2),
        ("reproduce --case-study a b c d e f --out o", "case_study", (tuple("abcdef"),)),
    ],
)
def test_options_take_their_values(command, key, value):
    assert parsed(*command.split(), "--store", "s")[key] == value


def test_a_glob_of_thousands_of_files_keeps_its_order():
    names = tuple(f"{i}.txt" for i in range(20_000))
    assert parsed("ingest", "--corpus", *names, "--store", "s")["corpus"] == names


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "Missing command"),
        ("counts", "No such command"),
        ("count", "Missing option '--store'"),
        ("count --stor s", "--store"),
        ("score --store s --out o", "Missing option '--dataset'"),
        ("ingest --corpus --store s", "'--corpus' requires an argument"),
        ("refresh --store s --out --rebase", "'--out' requires an argument"),
        ("entails --store s a b --shape ovs", "'ovs' is not one of"),
        ("reproduce --store s --out o --word-pair a b c", "requires 4 arguments"),
    ],
)
def test_bad_options_get_one_line_and_exit_code_2(command, message, capsys):
    assert main(command.split()) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("ccds-spark") and message in line and line.endswith("--help`)")


def test_an_error_cannot_steer_the_terminal(capsys):
    assert main(["status", "--store", "a\x1b[2J\nb"]) == 1
    assert "a?[2J b" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("ent", "plain,entails"), ("refresh --dr", "plain,--dry-run"), ("run --corpus t", "file,t")],
)
def test_the_shell_completes(typed, offered, monkeypatch, capsys):
    monkeypatch.setenv("_CCDS_SPARK_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"ccds-spark {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert main([]) == 0
    assert capsys.readouterr().out.split() == [offered]


def test_help_imports_nothing_slow():
    program = (
        "import sys; from ccds_spark.cli import main; main(['run', '--help']);"
        "sys.exit(len({'numpy', 'pyarrow', 'pyspark'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("key", "given", "value"),
    [
        ("count.window", " 3", 3),
        ("count.window", np.int64(3), 3),
        ("count.basis_size", "1_000", 1000),
        ("count.basis_size", "all", "all"),
        ("count.triples", "False", False),
        ("count.stop_lemmas", "be, do", ["be", "do"]),
        ("count.stop_lemmas", {"do", "be"}, ["be", "do"]),
        ("score.alpha", ".5", 0.5),
        ("refresh.max_removal", 1, 1.0),
        ("ingest.id_column", "7", "7"),
    ],
)
def test_a_setting_takes_its_keys_type(key, given, value):
    settings = pickle.loads(pickle.dumps(Settings().override({key: given})))
    assert repr(settings.flatten()[key]) == repr(value)


@pytest.mark.parametrize(
    ("key", "given", "expected"),
    [
        ("count.window", 51, "a whole number from 1 to 50"),
        ("count.window", True, "a whole number from 1 to 50"),
        ("count.basis_size", "most", "a whole number above 0, or all"),
        ("count.basis_size", 0, "a whole number above 0, or all"),
        ("count.triples", "maybe", "true or false"),
        ("count.basis", [1], "a list of words, or @FILE"),
        ("space.dimensions", 1001, "a whole number from 1 to 1000"),
        ("refresh.max_removal", float("nan"), "a number from 0 to 1"),
        ("ingest.encoding", 8, "text"),
    ],
)
def test_a_bad_setting_names_the_key_what_is_expected_and_the_value(key, given, expected):
    with pytest.raises(CcdsError) as error:
        Settings().override({key: given})
    assert str(error.value) == f"{key} must be {expected}, not {given!r}"


def test_a_question_needs_no_java_and_imports_nothing_slow(built):
    program = (
        "import sys; from ccds_spark.cli import main;"
        f"main(['entails', '--store={built}', 'sign contract', 'write agreement', '--json']);"
        "print(sorted({'pyspark', 'numba', 'pandas'} & set(sys.modules)))"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], env={"PATH": ""}, capture_output=True, text=True
    )
    answer, imported = done.stdout.rstrip().rsplit("\n", 1)
    expected = Model.open(built).entails("sign contract", "write agreement").score
    assert json.loads(answer)["score"] == pytest.approx(expected, abs=1e-6)
    assert imported == "[]"


def test_the_demo_runs_from_cold_without_sparks_noise(tmp_path):
    env = {key: value for key, value in os.environ.items() if not key.startswith("PYSPARK")}
    command = [sys.executable, "-m", "ccds_spark", "demo", "--out", tmp_path]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    stages = {line.split(":")[0] for line in done.stderr.splitlines()}
    assert stages == {"starting Spark", "ingest", "count", "build", "score"}
    assert str(tmp_path) in done.stdout and len(done.stdout.splitlines()) < 20
    labels = [line.split()[0] for line in done.stdout.splitlines() if " => " in line]
    assert labels == ["entailment", "neutral", *["contradiction"] * 2, "entailment", "neutral"]
    assert 'insert "new"' in done.stdout
    scorers = json.loads((tmp_path / "metrics.json").read_text())["datasets"]["demo-vo"]["scorers"]
    assert scorers[0]["metrics"]["auc"]["value"] > 0.6
