"""Small random transformers, and a slow plain one to compare them with."""

import math

import numpy as np

from lmexplorer.models.transformer.architecture import Architecture
from lmexplorer.models.transformer.network import Network

WORDS = 11
VARIANTS = {
    "trained here": {"gains": False, "embedding_scale": 3.0},
    "gpt-2": {"positions": "learned", "norm": "layer", "activation": "gelu", "biases": True},
    "llama": {
        "key_value_heads": 2,
        "rotary_pairs": "halves",
        "rotary_base": 50.0,
        "activation": "gated silu",
        "tied_embeddings": False,
    },
    "norm after": {"normalisation": "after", "norm": "layer", "biases": True, "key_value_heads": 1},
    "norm after, no gains": {"normalisation": "after", "gains": False, "positions": "learned"},
    "uneven heads": {"width": 21, "key_value_heads": 2},
    "bare": {"normalisation": "none", "positions": "none"},
}


def random_network(variant, spread=0.2):
    sizes = {
        "layers": 2,
        "heads": 4,
        "key_value_heads": 4,
        "width": 24,
        "feed_forward_width": 10,
        "context": 40,
    }
    architecture = Architecture(**sizes | VARIANTS[variant])
    rng = np.random.default_rng(0)
    shapes = architecture.embedding_shapes(WORDS) | architecture.shapes()
    weights = {name: rng.normal(1 if "gain" in name else 0, spread, shape) for name, shape in shapes.items()}
    for array in weights.values():
        array.flags.writeable = False
    return Network(architecture, weights)


def plain_forward(network, ids):
    """One token and one head at a time. Returns the outputs, and the attention by (layer, head, query)."""
    shape, w, size = network.architecture, network.weights, network.architecture.head_width
    attention = {}

    def linear(x, name):
        return x @ w[f"{name} matrix"] + w.get(f"{name} bias", 0)

    def norm(x, name, when):
        if shape.normalisation != when:
            return x
        x = x - x.mean() if shape.norm == "layer" else x
        return x / math.sqrt((x**2).mean() + shape.epsilon) * w.get(f"{name} gain", 1) + w.get(
            f"{name} bias", 0
        )

    def turned(x, position):
        y = x.copy()
        for n in range(size // 2 if shape.positions == "rotary" else 0):
            a, b = (2 * n, 2 * n + 1) if shape.rotary_pairs == "adjacent" else (n, n + size // 2)
            angle = position / shape.rotary_base ** (2 * n / size)
            y[a] = x[a] * math.cos(angle) - x[b] * math.sin(angle)
            y[b] = x[a] * math.sin(angle) + x[b] * math.cos(angle)
        return y

    def hidden_layer(x, layer):
        up = linear(x, f"{layer} up")
        if shape.activation == "gated silu":
            gate = linear(x, f"{layer} gate")
            return up * gate / (1 + np.exp(-gate))
        if shape.activation == "gelu":
            return up / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (up + 0.044715 * up**3)))
        return np.maximum(up, 0) ** 2

    xs = [w["embeddings"][token] * shape.embedding_scale for token in ids]
    if shape.positions == "learned":
        xs = [x + w["positions"][t] for t, x in enumerate(xs)]
    for number, layer in enumerate(shape.layer_names):
        seen = [norm(x, f"{layer} attention norm", "before") for x in xs]
        q, k, v = (
            [linear(x, f"{layer} {part}").reshape(-1, size) for x in seen]
            for part in ("query", "key", "value")
        )
        for t, x in enumerate(xs):
            heads = []
            for head in range(shape.heads):
                group = head // (shape.heads // shape.key_value_heads)
                scores = np.array([turned(q[t][head], t) @ turned(k[s][group], s) for s in range(t + 1)])
                shares = np.exp((scores - scores.max()) / math.sqrt(size))
                shares = attention[number, head, t] = shares / shares.sum()
                heads.append(sum(share * v[s][group] for s, share in enumerate(shares)))
            x = x + linear(np.concatenate(heads), f"{layer} attention output")
            x = norm(x, f"{layer} attention norm", "after")
            x = x + linear(
                hidden_layer(norm(x, f"{layer} feed-forward norm", "before"), layer), f"{layer} down"
            )
            xs[t] = norm(x, f"{layer} feed-forward norm", "after")
    return np.array([norm(x, "final norm", "before") for x in xs]), attention
