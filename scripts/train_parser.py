"""Train the dependency parser. The same data on the same machine gives the same weights."""

import argparse
import random
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from parsing.conllu import read_trees
from parsing.examples import SKIPPED, Batch, Encoder
from parsing.grammar import Grammar
from parsing.lexicon import Lexicon
from parsing.model import Model
from torch.nn.functional import cross_entropy

from ccds_spark.syntax.trees import Tree
from ccds_spark.syntax.universal import from_clear

WEIGHTS = Path(__file__).resolve().parents[1] / "ccds_spark" / "syntax" / "english" / "parser.npz"

_LONGEST = 60  # Longer sentences are too few to fill batches.
_GENERATED, _SILVER = 11_000, 20_000  # sentences in each epoch, beside all of the gold ones
_LATE_SHARE, _LATE_SILVER = 0.25, 5_000  # The last epochs lean on the gold trees.
_RATE, _DECAY = 6e-3, 0.05


def train(
    gold: Sequence[Tree], silver: Sequence[Tree], vectors: Path, epochs: int
) -> dict[str, np.ndarray]:
    """The arrays of `parser.npz`."""
    with np.load(vectors) as file:
        words, known = str(file["words"]).split("\n"), file["vectors"]
    encoder = Encoder(gold, [*gold, *gold, *silver], words)
    corpus_vectors = np.zeros((len(encoder.features), known.shape[1]), np.float32)
    corpus_vectors[[encoder.rows[word] for word in words]] = known
    grammar = Grammar(Lexicon([*gold, *silver], words), seed=0)
    gold_examples = encoder.encode(tree for tree in gold if len(tree.forms) <= _LONGEST)
    silver_examples = encoder.encode(silver, is_silver=True)

    model = Model(corpus_vectors, encoder.learned, len(encoder.labels) + len(encoder.tags))
    optimiser = torch.optim.AdamW(
        model.parameters(), 0, (0.9, 0.98), weight_decay=_DECAY, fused=True
    )
    for epoch in range(epochs):
        count = _LATE_SILVER if epoch >= (1 - _LATE_SHARE) * epochs else _SILVER
        sample = random.Random(epoch).sample(silver_examples, min(count, len(silver)))
        generated = encoder.encode(grammar.sentence() for _ in range(_GENERATED))
        batches = encoder.batches([*gold_examples, *sample, *generated], seed=epoch)
        total = 0.0
        for step, batch in enumerate(batches):
            done = epoch + step / len(batches)
            optimiser.param_groups[0]["lr"] = _RATE * min(4 * done, 1, 1.4 * (1 - done / epochs))
            optimiser.zero_grad()
            loss = batch_loss(model, batch, len(encoder.labels))
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
            optimiser.step()
            total += loss.item() / len(batches)
        print(f"Epoch {epoch + 1}: loss {total:.3f}, {time.process_time():.0f} s", flush=True)

    names = {"features": encoder.features, "labels": encoder.labels, "tags": encoder.tags}
    texts = {key: np.frombuffer("\n".join(names[key]).encode(), np.uint8) for key in names}
    return model.export() | texts


def batch_loss(model: Model, batch: Batch, label_count: int) -> torch.Tensor:
    features, targets, is_silver = map(torch.from_numpy, batch)
    heads, labels, tags = targets.unbind(2)
    own = torch.arange(heads.shape[1])
    arcs, outputs = model(features, is_silver, torch.where(heads == SKIPPED, own, heads))
    pairs = (arcs, heads), (outputs[..., :label_count], labels), (outputs[..., label_count:], tags)
    losses = [cross_entropy(x.flatten(0, 1), y.flatten(), reduction="sum") for x, y in pairs]
    # A fixed divisor gives a token the same weight in a small batch as in a large one.
    return torch.stack(losses).sum() / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gold", type=Path, required=True, help="a UD treebank, in CoNLL-U")
    parser.add_argument("--silver", type=Path, required=True, help="from parsing/label.py")
    parser.add_argument("--vectors", type=Path, required=True, help="from parsing/vectors.py")
    parser.add_argument("--epochs", type=int, default=30)
    options = parser.parse_args()

    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    gold, silver = read_trees(options.gold), list(map(from_clear, read_trees(options.silver)))
    arrays = train(gold, silver, options.vectors, options.epochs)
    np.savez_compressed(WEIGHTS, allow_pickle=False, **arrays)
    print(f"Trained on {len(gold):,} gold and {len(silver):,} model-labelled sentences: {WEIGHTS}")


if __name__ == "__main__":
    main()
