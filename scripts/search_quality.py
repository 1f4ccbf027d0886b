"""Measure `search`: its hits against BM25's, its recall of hidden premises, and its speed.

    python scripts/search_quality.py precision --store STORE --work FOLDER
    python scripts/search_quality.py recall --store STORE --sick SICK_trial.txt
    python scripts/search_quality.py speed --store STORE

For `recall`, the store's corpus must include the file's premises, a sentence to a line.
`search-labels.tsv` says which hits are right. It is model-labelled, and names a sentence by a hash.
"""

import hashlib
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import click
import pyarrow.parquet as pq

from ccds_spark import Model
from ccds_spark.datasets.tables.opening import read_table

CLAIMS = Path(__file__).with_name("search-claims.txt").read_text().splitlines()
LABELS = Path(__file__).with_name("search-labels.tsv")
COMMON = ["People use things.", "A person made something new.", "It is not a good time."]
TOP = 5

main = click.Group(help=__doc__)
store_option = click.option("--store", required=True)


@main.command()
@store_option
@click.option("--work", type=Path, required=True, help="for BM25's index, and the unlabelled hits")
def precision(store: str, work: Path) -> None:
    """How many of each system's top five sentences support the claim."""
    model = Model.open(store)
    labels = dict(line.split("\t") for line in LABELS.read_text().splitlines())
    systems = {
        "ccds-spark": lambda claim: [x.text for x in model.search(claim, TOP, "entailment")],
        "BM25": bm25(model, work / "bm25"),
    }
    unlabelled: dict[str, tuple[str, str]] = {}
    for name, search in systems.items():
        hits = {key(claim, text): (claim, text) for claim in CLAIMS for text in search(claim)}
        unlabelled |= {each: hit for each, hit in hits.items() if each not in labels}
        right = [claim for each, (claim, _) in hits.items() if labels.get(each) == "right"]
        print(
            f"{name}: {len(right)} of {len(hits)} hits are right ({len(right) / len(hits):.1%}), "
            f"for {len(set(right))} of {len(CLAIMS)} claims"
        )
    # In the order of their hashes, so that whoever labels them cannot tell the systems apart.
    rows = sorted((claim, each, text) for each, (claim, text) in unlabelled.items())
    (work / "unlabelled.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    print(f"{len(rows)} hits have no label, and count as wrong: see {work}/unlabelled.tsv")


def key(claim: str, text: str) -> str:
    return hashlib.sha256(f"{claim}\t{text}".encode()).hexdigest()[:8]


def bm25(model: Model, folder: Path) -> Callable[[str], list[str]]:
    """Tantivy over the same sentences, with English stemming, and without the claim's articles."""
    import tantivy

    schema = tantivy.SchemaBuilder().add_text_field("text", True, tokenizer_name="en_stem").build()
    folder.mkdir(parents=True, exist_ok=True)
    index = tantivy.Index(schema, str(folder))
    if not index.searcher().num_docs:
        writer = index.writer(500_000_000, 1)
        for file in model.files("text"):
            for text in pq.read_table(file)["text"].to_pylist():
                writer.add_document(tantivy.Document(text=text))
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
    searcher = index.searcher()

    def search(claim: str) -> list[str]:
        words = [
            word for word in claim.lower().strip(".").split() if word not in ("a", "an", "the")
        ]
        found = searcher.search(index.parse_query(" ".join(words), ["text"]), 10 * TOP).hits
        return list(dict.fromkeys(searcher.doc(place)["text"][0] for _, place in found))[:TOP]

    return search


@main.command()
@store_option
@click.option("--sick", required=True)
def recall(store: str, sick: str) -> None:
    """Of the premises that the scorer accepts, the share that are in their hypothesis's top 100."""
    model, table = Model.open(store), read_table(sick, "utf-8", [["sentencea"]])
    columns = (table.column(table.named(name)).cells for name in ("sentence_A", "sentence_B"))
    pairs = list(zip(*columns, strict=True))
    labels = model.label_pairs(pairs)
    accepted = [pair for pair, label in zip(pairs, labels, strict=True) if label == "entailment"]
    missed = 0
    for premise, hypothesis in accepted:
        if premise not in [hit.text for hit in model.search(hypothesis, 100)]:
            print(f"missed: {premise} => {hypothesis}", flush=True)
            missed += 1
    print(f"found {len(accepted) - missed} of {len(accepted)} ({1 - missed / len(accepted):.1%})")


@main.command()
@store_option
def speed(store: str) -> None:
    """Cold is the whole command. Warm is a new claim to a model that has answered another."""
    cold = []
    for claim in CLAIMS[::5]:
        command = [sys.executable, "-m", "ccds_spark", "search", "--store", store, claim]
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        cold.append(time.perf_counter() - started)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"cold: median {statistics.median(cold):.2f} s; mean CPU "
        f"{(used.ru_utime + used.ru_stime) / len(cold):.2f} s; peak {used.ru_maxrss / 1e3:.0f} MB"
    )
    model, wall, cpu = Model.open(store), [], []
    model.search("A dog barked.")
    for claim in CLAIMS + COMMON:
        started, spent = time.perf_counter(), time.process_time()
        hits = model.search(claim)
        wall.append(time.perf_counter() - started)
        cpu.append(time.process_time() - spent)
        if claim in COMMON:
            print(f"{claim} {wall[-1]:.2f} s; CPU {cpu[-1]:.2f} s; {hits.notes}")
    medians = (statistics.median(times[: len(CLAIMS)]) for times in (wall, cpu))
    print("warm: median {:.2f} s; CPU {:.2f} s".format(*medians))


if __name__ == "__main__":
    main()
