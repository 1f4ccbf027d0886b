"""Time `ingest` on one text in each corpus format, in a warm Spark session."""

import bz2
import gzip
import lzma
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks import sample
from benchmarks.bench import Bench, markdown, require, timed
from ccds_spark.spark.session import session
from ccds_spark.stages.pipeline import Pipeline

WORDS = 5_000_000
REPEATS = 2  # The first run of a format also loads its code into Spark's workers.
ANNOTATED = ("CoNLL-U", "Vertical", "BNC XML")
# Whether lines are joined is judged a document at a time, and not every format has documents.
SETTINGS = {"ingest.line_breaks": "keep"}
COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "gz": partial(gzip.compress, compresslevel=6),
    "bz2": bz2.compress,
    "xz": partial(lzma.compress, preset=1),
    "zst": partial(pa.compress, codec="zstd", asbytes=True),
}


def table(bench: Bench) -> str:
    texts, words = sample.take(bench.corpus, WORDS)
    rows, vocabularies = [], {}
    with session(None, {}) as spark:
        for name, path in corpora(bench.work, texts):
            times = []
            for _ in range(REPEATS):
                stages = Pipeline(bench.work / "formats-store", SETTINGS, spark)
                seconds, model = timed(partial(stages.ingest, path))
                times.append(seconds)
                vocabularies[name] = model.table("words").select(["word", "frequency"])
                shutil.rmtree(model.root)
            size = sum(file.stat().st_size for file in [path, *path.glob("*")] if file.is_file())
            speed = round(words / min(times), -4)
            rows.append([name, f"{size / 1e6:.0f}", f"{min(times):.1f}", f"{speed:,.0f}"])
    _check(vocabularies)
    return markdown([f"{words / 1e6:.1f}M words as", "MB", "Seconds", "Words a second"], rows)


def corpora(folder: Path, texts: Sequence[str]) -> Iterator[tuple[str, Path]]:
    """Write the texts in each format in turn."""

    def write(name: str, parts: Iterable[str]) -> Path:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("".join(parts), "utf-8")
        return folder / name

    plain = write("sample.txt", "\n\n".join(texts))
    yield "Text, one file", plain
    for suffix, compress in COMPRESSORS.items():
        packed = folder / f"sample.txt.{suffix}"
        packed.write_bytes(compress(plain.read_bytes()))
        yield f"Text, one `.{suffix}` file", packed
    for number, text in enumerate(texts):
        write(f"texts/{number}.txt", [text])
    yield f"Text, {len(texts):,} files", folder / "texts"
    archive = shutil.make_archive(str(folder / "texts"), "zip", folder / "texts")
    yield f"Text, {len(texts):,} files in a zip", Path(archive)
    yield "JSON Lines", write("sample.jsonl", sample.jsonl(texts))
    pq.write_table(pa.table({"text": texts}), folder / "sample.parquet")
    yield "Parquet", folder / "sample.parquet"
    yield "WikiExtractor", write("wiki_00", sample.wiki(texts))
    yield "CoNLL-U", write("sample.conllu", sample.conll(texts))
    yield "Vertical", write("sample.vert", sample.vertical(texts))
    sample.write_bnc(folder / "bnc", texts)
    yield "BNC XML", folder / "bnc"


def _check(vocabularies: dict[str, pa.Table]) -> None:
    """Annotated corpora have a rule of their own for auxiliaries, so there are two groups."""
    for name, found in vocabularies.items():
        other = ANNOTATED[0] if name in ANNOTATED else "Text, one file"
        require(found.equals(vocabularies[other]), f"word frequencies of {name} and {other}")
    totals = {found["frequency"].to_numpy().sum() for found in vocabularies.values()}
    require(len(totals) == 1, "the number of tokens in running and annotated text")
