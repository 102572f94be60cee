"""Tiny pretrained models with random weights, and a slow plain formula for their probabilities."""

import json

import ml_dtypes
import numpy as np
from safetensors.numpy import save_file

from lmexplorer.models.registry import load_model
from tests.subwords import byte_level_tokenizer

TOKENS, START, CONTEXT, WIDTH, LAYERS = 269, 268, 16, 16, 2
_SHARED = {"vocab_size": TOKENS, "bos_token_id": START, "_name_or_path": "/private-folder/run"}
CONFIGS = {
    "gpt2": {"n_embd": WIDTH, "n_head": 4, "n_layer": LAYERS, "n_positions": CONTEXT},
    "llama": {
        "hidden_size": WIDTH,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "num_hidden_layers": LAYERS,
        "intermediate_size": 24,
        "max_position_embeddings": CONTEXT,
        "rope_parameters": {"rope_type": "default", "rope_theta": 50},
    },
}


def random_tensors(layout, tokens=TOKENS, context=CONTEXT, seed=0):
    w = WIDTH
    if layout == "gpt2":
        shapes = {
            "wte.weight": (tokens, w),
            "wpe.weight": (context, w),
            "ln_f.weight": (w,),
            "ln_f.bias": (w,),
        }
        parts = {"ln_1": (w,), "ln_2": (w,), "attn.c_attn": (w, 3 * w), "attn.c_proj": (w, w)}
        parts |= {"mlp.c_fc": (w, 4 * w), "mlp.c_proj": (4 * w, w)}
        for layer in range(LAYERS):
            for name, shape in parts.items():
                shapes |= {f"h.{layer}.{name}.weight": shape, f"h.{layer}.{name}.bias": shape[-1:]}
    else:
        shapes = {
            "model.embed_tokens.weight": (tokens, w),
            "model.norm.weight": (w,),
            "lm_head.weight": (tokens, w),
        }
        parts = {"input_layernorm": (w,), "post_attention_layernorm": (w,), "mlp.down_proj": (w, 24)}
        parts |= {f"self_attn.{n}_proj": (w if n in "qo" else w // 2, w) for n in "qkvo"}
        parts |= {"mlp.gate_proj": (24, w), "mlp.up_proj": (24, w)}
        shapes |= {f"model.layers.{n}.{name}.weight": s for n in range(LAYERS) for name, s in parts.items()}
    rng, kind = np.random.default_rng(seed), np.float32 if layout == "gpt2" else ml_dtypes.bfloat16
    return {name: rng.normal(0, 0.5, shape).astype(kind) for name, shape in shapes.items()}


def write_checkpoint(folder, layout="gpt2", tensors=None, sharded=False, **config):
    folder.mkdir(parents=True, exist_ok=True)
    config = {"model_type": layout, **_SHARED, **CONFIGS[layout], **config}
    (folder / "config.json").write_text(json.dumps(config))
    byte_level_tokenizer(folder)
    tensors = tensors or random_tensors(layout, context=config.get("n_positions", CONTEXT))
    if not sharded:
        save_file(tensors, folder / "model.safetensors")
        return folder
    files = {name: f"model-{1 + n % 2}-of-2.safetensors" for n, name in enumerate(tensors)}
    for file in set(files.values()):
        save_file({name: tensors[name] for name in tensors if files[name] == file}, folder / file)
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": files}))
    return folder


def tiny_pretrained(folder, layout="gpt2", **config):
    """A model on `byte_level_tokenizer`. Its context is 16 tokens, unless `n_positions` says otherwise."""
    return load_model(write_checkpoint(folder, layout, **config))


def plain_distribution(layout, tensors, tokens):
    """After the checkpoint's own token ids, a position and a head at a time, in double precision."""
    t = {name.removeprefix("model."): array.astype(float) for name, array in tensors.items()}
    logits = (_gpt2_logits if layout == "gpt2" else _llama_logits)(t, tokens)
    return _softmax(logits)


def _softmax(x):
    return np.exp(x) / np.exp(x).sum()


def _attend(queries, keys, values):
    """Each is a list over positions of (head, 4)."""
    for n, query in enumerate(queries):
        heads = []
        for head, q in enumerate(query):
            shared = head * len(keys[0]) // len(query)
            weights = _softmax(np.array([q @ key[shared] / 2 for key in keys[: n + 1]]))
            heads.append(sum(w * value[shared] for w, value in zip(weights, values, strict=False)))
        yield np.concatenate(heads)


def _gpt2_logits(t, tokens):
    def norm(x, name):
        return (x - x.mean()) / np.sqrt(x.var() + 1e-5) * t[f"{name}.weight"] + t[f"{name}.bias"]

    def linear(x, name):
        return x @ t[f"{name}.weight"] + t[f"{name}.bias"]

    xs = [t["wte.weight"][token] + t["wpe.weight"][n] for n, token in enumerate(tokens)]
    for h in (f"h.{n}" for n in range(LAYERS)):
        qkv = np.array([linear(norm(x, f"{h}.ln_1"), f"{h}.attn.c_attn").reshape(3, 4, 4) for x in xs])
        for n, gathered in enumerate(_attend(qkv[:, 0], qkv[:, 1], qkv[:, 2])):
            x = xs[n] + linear(gathered, f"{h}.attn.c_proj")
            u = linear(norm(x, f"{h}.ln_2"), f"{h}.mlp.c_fc")
            gelu = u / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (u + 0.044715 * u**3)))
            xs[n] = x + linear(gelu, f"{h}.mlp.c_proj")
    return t["wte.weight"] @ norm(xs[-1], "ln_f")


def _llama_logits(t, tokens):
    def norm(x, name):
        return x / np.sqrt((x**2).mean() + 1e-6) * t[f"{name}.weight"]

    def heads(layer, name):
        inputs = (norm(x, f"{layer}.input_layernorm") for x in xs)
        return [(t[f"{layer}.self_attn.{name}_proj.weight"] @ x).reshape(-1, 4) for x in inputs]

    def turned(vectors):
        angles = [n / 50 ** np.array([0, 0.5, 0, 0.5]) for n in range(len(vectors))]
        pairs = zip(vectors, angles, strict=True)
        return [v * np.cos(a) + np.hstack([-v[:, 2:], v[:, :2]]) * np.sin(a) for v, a in pairs]

    xs = [t["embed_tokens.weight"][token] for token in tokens]
    for h in (f"layers.{n}" for n in range(LAYERS)):
        for n, gathered in enumerate(_attend(turned(heads(h, "q")), turned(heads(h, "k")), heads(h, "v"))):
            x = xs[n] + t[f"{h}.self_attn.o_proj.weight"] @ gathered
            gate, up = (
                t[f"{h}.mlp.{m}_proj.weight"] @ norm(x, f"{h}.post_attention_layernorm")
                for m in ("gate", "up")
            )
            xs[n] = x + t[f"{h}.mlp.down_proj.weight"] @ (gate / (1 + np.exp(-gate)) * up)
    return t["lm_head.weight"] @ norm(xs[-1], "norm")
