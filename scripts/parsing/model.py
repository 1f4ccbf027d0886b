"""The parser's network in PyTorch, for training. `english/network.py` runs what it exports."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, relu

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark.syntax.english.network import DISTANCE_COUNT, STEP, VECTOR_STEP, distance_classes

_WIDTH, _STATE, _LAYERS, _ARC, _PAIR = 64, 64, 2, 48, 80
_DROPOUT = 0.12


class Model(nn.Module):
    """A feature's vector is learned, and for a word it adds a projection of its corpus vector.

    `corpus_vectors` has a row for each feature. Only the first `learned` have vectors of their own.
    """

    def __init__(self, corpus_vectors: Floats, learned: int, outputs: int) -> None:
        super().__init__()
        self.corpus_vectors = torch.from_numpy(corpus_vectors)
        self.projection = nn.Linear(corpus_vectors.shape[1], _WIDTH, bias=False)
        self.own = nn.Parameter(torch.zeros(learned, _WIDTH))
        # Marks model-labelled text, to soak up its labeller's habits. It is not exported.
        self.source = nn.Parameter(torch.zeros(_WIDTH))
        widths = [_WIDTH] + [2 * _STATE] * (_LAYERS - 1)
        self.lstms = nn.ModuleList(nn.LSTM(width, _STATE, bidirectional=True) for width in widths)
        self.linear = nn.ModuleDict(
            {
                "head": nn.Linear(2 * _STATE, _ARC),
                "dependent": nn.Linear(2 * _STATE, _ARC),
                "query": nn.Linear(_ARC, DISTANCE_COUNT + _ARC),
                "pair": nn.Linear(4 * _STATE, _PAIR),
                "output": nn.Linear(_PAIR, outputs),
            }
        )
        self._masks = (torch.rand(1 << 21) > _DROPOUT) / (1 - _DROPOUT)

    def forward(self, features: Tensor, is_silver: Tensor, heads: Tensor) -> tuple[Tensor, Tensor]:
        """Arc scores, and label and tag scores given `heads`. Inputs are [sentence, position]."""
        count, length, _ = features.shape
        rows = features.flatten(0, 1)
        own = embedding_bag(rows * (rows < len(self.own)), self.own, mode="sum", padding_idx=0)
        vectors = (own + self.projection(self.corpus_vectors[rows[:, 0]])).view(count, length, -1)
        vectors = self._drop(vectors) + is_silver[:, None, None] * self.source
        states = self.lstms[0](vectors.transpose(0, 1))[0]
        for lstm in self.lstms[1:]:
            states = states + lstm(self._drop(states))[0]
        states = self._drop(states).transpose(0, 1).contiguous()

        keys = relu(self.linear["head"](states))
        queries = self.linear["query"](relu(self.linear["dependent"](states)))
        distances = torch.from_numpy(distance_classes(length)).long().expand(count, -1, -1)
        arcs = queries[..., DISTANCE_COUNT:] @ keys.transpose(1, 2) + queries.gather(2, distances)
        head_rows = (heads + length * torch.arange(count)[:, None]).flatten()
        pairs = torch.cat(
            [states, states.flatten(0, 1).index_select(0, head_rows).view_as(states)], 2
        )
        return arcs, self.linear["output"](relu(self.linear["pair"](pairs)))

    def _drop(self, values: Tensor) -> Tensor:
        """Dropout from a stock of masks: drawing random numbers would cost as much as the LSTM."""
        start = int(torch.randint(len(self._masks) - values.numel(), ()))
        return values * self._masks[start : start + values.numel()].view(values.shape)

    @torch.no_grad()
    def export(self) -> dict[str, Ints]:
        vectors = self.projection(self.corpus_vectors)
        vectors[: len(self.own)] += self.own
        matrices = {
            name: torch.vstack([layer.weight.T, layer.bias]) for name, layer in self.linear.items()
        }
        for number, lstm in enumerate(self.lstms):
            directions = []
            for inputs, states, first_bias, second_bias in lstm.all_weights:
                joined = torch.vstack([inputs.T, states.T, first_bias + second_bias])
                admit, keep, candidate, show = joined.chunk(4, dim=1)
                directions.append(torch.stack([admit / 2, keep / 2, show / 2, candidate]))
            matrices[f"lstm{number}"] = torch.stack(directions, dim=1)
        arrays = {name: np.rint(m.numpy() / STEP).astype(np.int16) for name, m in matrices.items()}
        small = np.rint(vectors.numpy() / VECTOR_STEP).clip(-127, 127).astype(np.int8)
        return arrays | {"vectors": small}
