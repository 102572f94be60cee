"""The PyTorch peer of the transformer: the settings that nanoGPT recommends for Shakespeare on a CPU.

Run as `python pytorch_gpt.py TRAIN TEST [STEPS]`. It trains on the characters of TRAIN, and prints its bits a
character on TEST. As in that recipe, the loss is estimated on 20 random batches of each text every 250 steps.
"""

import math
import sys
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

LAYERS, HEADS, WIDTH, CONTEXT, BATCH, STEPS = 4, 4, 128, 64, 12, 2000
RATE, LAST_RATE, WARM_UP, BETAS, DECAY, CLIP = 1e-3, 1e-4, 100, (0.9, 0.99), 0.1, 1.0
SPREAD, ESTIMATE_EVERY, ESTIMATE_BATCHES = 0.02, 250, 20


def linear(inputs: int, outputs: int, spread: float = SPREAD) -> nn.Linear:
    layer = nn.Linear(inputs, outputs, bias=False)
    nn.init.normal_(layer.weight, std=spread)
    return layer


class Layer(nn.Module):
    def __init__(self):
        super().__init__()
        into_stream = SPREAD / math.sqrt(2 * LAYERS)
        self.norm = nn.LayerNorm(WIDTH, bias=False)
        self.qkv, self.output = linear(WIDTH, 3 * WIDTH), linear(WIDTH, WIDTH, into_stream)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(WIDTH, bias=False),
            linear(WIDTH, 4 * WIDTH),
            nn.GELU(),
            linear(4 * WIDTH, WIDTH, into_stream),
        )

    def forward(self, x):
        q, k, v = self.qkv(self.norm(x)).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        gathered = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + self.output(gathered.transpose(1, 2).flatten(2))
        return x + self.feed_forward(x)


class Gpt(nn.Module):
    def __init__(self, letters: int):
        super().__init__()
        self.embeddings = nn.Parameter(SPREAD * torch.randn(letters, WIDTH))
        self.positions = nn.Parameter(SPREAD * torch.randn(CONTEXT, WIDTH))
        self.layers = nn.Sequential(*(Layer() for _ in range(LAYERS)), nn.LayerNorm(WIDTH, bias=False))

    def forward(self, text):
        """The loss on a random batch, in nats a character."""
        rows = text[torch.randint(len(text) - CONTEXT, (BATCH, 1)) + torch.arange(CONTEXT + 1)]
        x = self.layers(functional.embedding(rows[:, :-1], self.embeddings) + self.positions)
        return functional.cross_entropy((x @ self.embeddings.T).flatten(0, 1), rows[:, 1:].flatten())

    @torch.no_grad()
    def bits(self, text) -> float:
        return sum(self(text).item() for _ in range(ESTIMATE_BATCHES)) / ESTIMATE_BATCHES / math.log(2)


def learning_rate(step: int, steps: int) -> float:
    if step < WARM_UP:
        return RATE * (step + 1) / (WARM_UP + 1)
    return LAST_RATE + (RATE - LAST_RATE) * (1 + math.cos(math.pi * (step - WARM_UP) / (steps - WARM_UP))) / 2


def test_bits(train_path: Path, test_path: Path, steps: int) -> float:
    torch.manual_seed(0)
    strings = [path.read_text("utf-8") for path in (train_path, test_path)]
    index = {letter: number for number, letter in enumerate(sorted(set("".join(strings))))}
    train, test = (torch.tensor([index[letter] for letter in string]) for string in strings)
    model = Gpt(len(index))
    groups = [
        {"params": [weight for weight in model.parameters() if weight.ndim == 2], "weight_decay": DECAY},
        {"params": [weight for weight in model.parameters() if weight.ndim == 1], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, RATE, BETAS)
    for step in range(steps):
        if step % ESTIMATE_EVERY == 0:
            print(f"{step}: train {model.bits(train):.3f}, test {model.bits(test):.3f}", file=sys.stderr)
        for group in optimiser.param_groups:
            group["lr"] = learning_rate(step, steps)
        optimiser.zero_grad()
        model(train).backward()
        nn.utils.clip_grad_norm_(model.parameters(), CLIP)
        optimiser.step()
    return model.bits(test)


if __name__ == "__main__":
    print(test_bits(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if len(sys.argv) > 3 else STEPS))
