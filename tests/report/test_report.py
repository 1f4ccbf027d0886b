import csv
import json
import os
import re
import shutil
import subprocess
import zlib
from html import unescape
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.metrics import roc_auc_score, roc_curve

from ccds_spark import Model
from ccds_spark._util.csv import to_csv
from ccds_spark._util.display import Grid, Row
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.report.diagnostics import roc
from ccds_spark.report.latex import to_latex
from ccds_spark.stages import score
from ccds_spark.stages.pipeline import Pipeline
from tests.texts import ANIMALS, PEOPLE, VERB_OBJECT

NAME = "=a_b&<script>alert(1)</script>/../\\input{x}" + "w" * 80
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUICK = {"score.resamples": 100, "score.recast_resamples": 10}


@pytest.fixture(scope="module")
def out(built, tmp_path_factory):
    premises, hypotheses, labels = zip(*csv.reader(VERB_OBJECT.splitlines()), strict=True)
    phrases = Dataset(NAME, premises, hypotheses, np.array(labels) == "T")
    pairs = [(a, b) for a in PEOPLE for b in ANIMALS] + [("=1+1", "<b>\x1b")]
    ratings = np.random.default_rng(0).uniform(1, 7, len(pairs))
    words = Dataset("rated", *zip(*pairs, strict=True), ratings > 4, ratings, positive_above=4)
    folder = tmp_path_factory.mktemp("report")
    Pipeline(built, QUICK).score([phrases, words], folder, ["aligned", "additive"])
    return folder


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_roc_points_lie_on_scikit_learns_curve():
    random = np.random.default_rng(0)
    for size in 50, 5000:
        labels = random.random(size) < 0.4
        scores = (random.normal(size=size) + labels).round(2)
        expected = set(zip(*roc_curve(labels, scores, drop_intermediate=False)[:2], strict=True))
        found = set(map(tuple, roc(scores, labels)))
        assert found == expected if size == 50 else found < expected
        assert {(0, 0), (1, 1)} < found


def test_the_tables_agree_with_the_scores(built, out):
    scores = pq.read_table(out / "scores.parquet").to_pandas()
    own = scores.query("dataset == 'rated' and model == 'aligned'")
    sheet = rows_of(out / "tables" / "rated.scores.csv")
    found = [float(row["score"] or "nan") for row in sheet]
    assert found == pytest.approx(own.score.tolist(), nan_ok=True)
    assert (sheet[-1]["premise"], sheet[-1]["verdict"]) == ("'=1+1", "")

    scored, own = own.dropna(subset="score"), own.fillna({"score": -1})
    figures = {
        (r["dataset"], r["model"], r["metric"]): r for r in rows_of(out / "tables/metrics.csv")
    }
    auc = float(figures["rated", "aligned", "auc"]["value"])
    assert auc == pytest.approx(roc_auc_score(own.rating > 4, own.score))
    spearman = own.score.corr(own.rating, "spearman")
    assert f"{abs(spearman):.3f} (96\\%)" in (out / "tables" / "main.tex").read_text()

    errors = [row for row in rows_of(out / "tables/errors.csv") if row["dataset"] == "rated"]
    worst = {row["error"]: float(row["score"]) for row in reversed(errors)}
    assert worst["missed"] == pytest.approx(scored.score[scored.rating > 4].min())
    assert errors[0]["proof"] == repr(
        Model.open(built).explain(errors[0]["premise"], errors[0]["hypothesis"], quotes=False)
    )


def test_ratings_on_any_scale_get_worst_errors(built, tmp_path):
    pairs = [("old dog", "dog"), ("dog", "old dog"), ("dog", "animal")]
    rated = Dataset("percent", *zip(*pairs, strict=True), ratings=np.array([0.0, 100, 40]))
    Pipeline(built, QUICK).score([rated], tmp_path, ["aligned"])
    errors = rows_of(tmp_path / "tables" / "errors.csv")
    worst = {row["error"]: (row["premise"], row["gold"]) for row in reversed(errors)}
    assert worst == {"missed": ("dog", "100"), "accepted": ("old dog", "0")}
    assert "rated above" not in (tmp_path / "report.html").read_text()


def test_every_file_is_listed_and_every_figure_is_plain_svg(out):
    listed = json.loads((out / "metrics.json").read_text())["files"]
    assert {path.relative_to(out).as_posix() for path in out.glob("*/*")} == set(listed)
    kinds = {path.name.split(".")[-2] for path in out.glob("figures/*")}
    assert kinds >= {"summary", "roc", "premise-density", "hypothesis-density", "recast-ppmi"}
    for path in out.glob("figures/*"):
        tags = {element.tag.split("}")[1] for element in ElementTree.parse(path).iter()}
        assert tags <= {"svg", "title", "rect", "text", "polyline", "circle"}


def test_text_is_not_a_formula_or_a_command():
    risky = ["=1", "+1", "-1", "@a", "\t=1", "\r=1", " =1", '=a,"b"\nc']
    text = to_csv(pa.table({"text": [*risky, "a=1"], "number": [-1.5] * 9})).decode()
    rows = list(csv.reader(text.splitlines(keepends=True)))[1:]
    assert rows == [[f"'{cell}", "-1.5"] for cell in risky] + [["a=1", "-1.5"]]
    latex = to_latex(Grid("", ["\\input{a_b}%\r&", "x"], [Row(["ks-2.0", "-0.5"])], names=1))
    assert r"\textbackslash{}input\{a\_b\}\%?\& & x \\" in latex
    assert r"ks-2.0 & $-$0.5 \\" in latex


def test_a_run_in_rounds_replaces_only_the_last_runs_files(built, out, tmp_path, monkeypatch):
    folder = shutil.copytree(out, tmp_path / "out")
    (folder / "figures" / "mine.svg").touch()
    with (folder / "tables" / "rated.scores.csv").open("a") as edited:
        edited.write("dog,animal\n")
    monkeypatch.setattr(score, "ROUND_PAIRS", 20)
    pairs = [(a, b) for a in PEOPLE for b in ANIMALS]
    metrics = Pipeline(built).score([Dataset("plain", *zip(*pairs, strict=True))], folder)
    left = {path.name for path in folder.glob("*/*")}
    assert left == {"mine.svg", "rated.scores.csv", "plain.scores.csv"}
    written = (folder / "tables" / "plain.scores.csv").read_bytes()
    assert metrics["files"] == {"tables/plain.scores.csv": zlib.crc32(written)}
    assert metrics["datasets"]["plain"]["scorers"][0]["coverage"]["scored"] == len(pairs)
    sheet = rows_of(folder / "tables" / "plain.scores.csv")
    assert [(row["premise"], row["hypothesis"]) for row in sheet] == pairs
    assert pq.read_table(folder / "scores.parquet")["row"].to_pylist() == list(range(len(pairs)))


# The report allows no script of its own, so a page around it does the measuring.
PROBE = """<!DOCTYPE html><body><script>
function measure(frame) {
  const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  all("details").forEach(details => details.open = true);
  const within = (a, b) =>
    a.left >= b.left - 1 && a.right <= b.right + 1 && a.bottom <= b.bottom + 1;
  const box = element => element.getBoundingClientRect();
  document.body.appendChild(document.createElement("pre")).textContent = JSON.stringify({
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    headings: all("h2").map(heading => heading.textContent),
    figures: all("svg").map(svg => box(svg).width),
    clipped: all("svg text").filter(text => !within(box(text), box(text.closest("svg")))).length,
    active: all("script, link, img, iframe, [src]").length,
    broken: all("a").filter(link => !page.querySelector(link.getAttribute("href"))).length,
  });
}
</script>
<iframe width="1280" src="report.html" onload="measure(this)"></iframe>
<iframe width="375" src="report.html" onload="measure(this)"></iframe>
"""


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_a_browser_lays_the_report_out_wide_and_narrow(out, tmp_path):
    shutil.copy(out / "report.html", tmp_path)  # alone, without the files beside it
    (tmp_path / "probe.html").write_text(PROBE)
    flags = [
        "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
        "--disable-background-networking", "--disable-component-update",
        "--allow-file-access-from-files", f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom",
    ]  # fmt: skip
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # Chromium's sandbox does not run as root.
        flags.append("--no-sandbox")
    command = [CHROMIUM, *flags, (tmp_path / "probe.html").as_uri()]
    page = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    wide, narrow = (json.loads(unescape(text)) for text in re.findall("<pre>(.*?)</pre>", page))
    for seen in wide, narrow:
        assert seen["headings"] == ["Summary", NAME, "rated", f"{NAME}, recast", "About this run"]
        assert len(seen["figures"]) == len(list(out.glob("figures/*")))
        assert min(seen["figures"]) > 280
        assert [seen[key] for key in ("overflow", "clipped", "active", "broken")] == [0] * 4


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_latex_compiles_and_fits_the_page(out, tmp_path):
    names = [f"{'WM' * size}-set_{size}\nAverage precision" for size in range(16)]
    rows = [Row([f"[model] {i}", "m" * 9, *["-0.123 (100%)"] * 16]) for i in range(60)]
    tables = [to_latex(Grid("", ["Model", "Measure", *names], rows))]
    tables += [(out / "tables" / f"{name}.tex").read_text() for name in ("main", "summary")]
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text("\n\n".join([start, *tables, r"\end{document}"]))
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout
    assert tables[0].count("0.123 (100\\%)") == 16 * 60
