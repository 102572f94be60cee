"""The PyTorch peer: the settings of its word_language_model example, with tied weights.

Run as `python pytorch_lstm.py TRAIN [BATCHES]`. It prints the seconds that one training epoch takes,
scaled up from BATCHES batches if that is given.
"""

import sys
import time
from pathlib import Path

import torch
from torch import nn

WIDTH, LAYERS, DROPOUT, STREAMS, STEPS, RATE, CLIP = 200, 2, 0.2, 20, 35, 20.0, 0.25


def epoch_seconds(path: Path, limit: int | None) -> float:
    index: dict[str, int] = {}
    words = path.read_text("utf-8").replace("\n", " </s> ").split()
    ids = torch.tensor([index.setdefault(word, len(index)) for word in words])
    columns = ids[: len(ids) // STREAMS * STREAMS].view(STREAMS, -1).T.contiguous()

    embed, drop = nn.Embedding(len(index), WIDTH), nn.Dropout(DROPOUT)
    lstm, output = nn.LSTM(WIDTH, WIDTH, LAYERS, dropout=DROPOUT), nn.Linear(WIDTH, len(index))
    nn.init.uniform_(embed.weight, -0.1, 0.1)
    output.weight = embed.weight
    weights = list(nn.ModuleList([embed, lstm, output]).parameters())
    optimiser = torch.optim.SGD(weights, RATE)

    starts = range(0, len(columns) - 1, STEPS)
    state, began = None, time.perf_counter()
    for start in starts[:limit]:
        batch = columns[start : start + STEPS + 1]
        hidden, state = lstm(drop(embed(batch[:-1])), state)
        state = tuple(part.detach() for part in state)
        optimiser.zero_grad()
        nn.functional.cross_entropy(output(drop(hidden)).flatten(0, 1), batch[1:].flatten()).backward()
        nn.utils.clip_grad_norm_(weights, CLIP)
        optimiser.step()
    return (time.perf_counter() - began) * len(starts) / len(starts[:limit])


if __name__ == "__main__":
    print(epoch_seconds(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else None))
