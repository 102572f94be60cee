"""The GPT-2 and Llama layouts: what their config.json means, and what their tensors are called."""

import math
from dataclasses import dataclass

from lmexplorer.core.errors import UserError
from lmexplorer.core.store import Record
from lmexplorer.models.transformer.architecture import Architecture

_LONGEST_CONTEXT = 8192
"""A window of more tokens would take too long and too much memory on a processor."""
_MOST_LAYERS = 1000


@dataclass(frozen=True)
class StoredTensor:
    """Where a checkpoint keeps one of our weights."""

    name: str
    transposed: bool = False
    third: int | None = None
    """GPT-2 keeps the queries, keys and values side by side in one tensor."""


@dataclass(frozen=True)
class Layout:
    architecture: Architecture
    vocabulary_size: int
    start_token: int
    tensors: dict[str, StoredTensor]
    """By the names of `Architecture.shapes`."""


def read_layout(config: Record) -> Layout:
    """Any variant that our transformer would compute wrongly is refused."""
    kind = config.get("model_type")
    if kind not in ("gpt2", "llama"):
        raise UserError(f"its layout is {kind or 'not named'}, and only gpt2 and llama can be used")
    if config.get("auto_map"):
        raise UserError("it needs code of its own, and nothing that comes with a model is run")
    if config.get("quantization_config"):
        raise UserError("its weights are quantised. Use the model that it was made from")
    architecture, tensors = _gpt2(config) if kind == "gpt2" else _llama(config)
    heads, width = architecture.heads, architecture.width
    if architecture.query_width != width or heads % architecture.key_value_heads or architecture.context < 2:
        raise UserError("the sizes in its config.json do not fit together")
    if not architecture.tied_embeddings:
        tensors["output embeddings"] = StoredTensor("lm_head.weight")
    size = _count(config, "vocab_size")
    for start in (config.get("bos_token_id"), config.get("eos_token_id")):
        if isinstance(start, int) and 0 <= start < size:
            return Layout(architecture, size, start, tensors)
    raise UserError("its config.json names no start token of its vocabulary as bos_token_id")


def _gpt2(config: Record) -> tuple[Architecture, dict[str, StoredTensor]]:
    _require(config, "activation_function", "gelu_new", "gelu_pytorch_tanh", "gelu_fast")
    _require(config, "scale_attn_weights", True)
    _require(config, "scale_attn_by_inverse_layer_idx", False)
    _require(config, "add_cross_attention", False)
    width, heads = _count(config, "n_embd"), _count(config, "n_head")
    architecture = Architecture(
        layers=_count(config, "n_layer", most=_MOST_LAYERS),
        heads=heads,
        key_value_heads=heads,
        width=width,
        feed_forward_width=_count(config, "n_inner", 4 * width),
        context=_count(config, "n_positions", 1024),
        positions="learned",
        norm="layer",
        epsilon=_number(config, "layer_norm_epsilon", 1e-5),
        activation="gelu",
        biases=True,
        tied_embeddings=bool(config.get("tie_word_embeddings", True)),
    )
    tensors = {"embeddings": StoredTensor("wte.weight"), "positions": StoredTensor("wpe.weight")}
    norms = {"final norm": "ln_f"}
    for number, layer in enumerate(architecture.layer_names):
        norms[f"{layer} attention norm"] = f"h.{number}.ln_1"
        norms[f"{layer} feed-forward norm"] = f"h.{number}.ln_2"
        for kind, stored in (("matrix", "weight"), ("bias", "bias")):
            for third, ours in enumerate(("query", "key", "value")):
                tensors[f"{layer} {ours} {kind}"] = StoredTensor(
                    f"h.{number}.attn.c_attn.{stored}", third=third
                )
            for ours, theirs in {
                "attention output": "attn.c_proj",
                "up": "mlp.c_fc",
                "down": "mlp.c_proj",
            }.items():
                tensors[f"{layer} {ours} {kind}"] = StoredTensor(f"h.{number}.{theirs}.{stored}")
    for ours, theirs in norms.items():
        tensors[f"{ours} gain"] = StoredTensor(f"{theirs}.weight")
        tensors[f"{ours} bias"] = StoredTensor(f"{theirs}.bias")
    return architecture, tensors


_LLAMA_MATRICES = {
    "query": "self_attn.q_proj",
    "key": "self_attn.k_proj",
    "value": "self_attn.v_proj",
    "attention output": "self_attn.o_proj",
    "gate": "mlp.gate_proj",
    "up": "mlp.up_proj",
    "down": "mlp.down_proj",
}


def _llama(config: Record) -> tuple[Architecture, dict[str, StoredTensor]]:
    # transformers 5 gathers under rope_parameters what earlier versions keep in rope_scaling and rope_theta.
    for name in ("rope_parameters", "rope_scaling"):
        rotary = config.get(name) or {}
        if (
            not isinstance(rotary, dict)
            or rotary.get("rope_type", rotary.get("type", "default")) != "default"
        ):
            raise UserError(f"its rotary positions are scaled ({name}), which is not computed here")
        config = config | rotary
    width, heads = _count(config, "hidden_size"), _count(config, "num_attention_heads")
    _require(config, "hidden_act", "silu", "swish")
    _require(config, "head_dim", width // heads)
    _require(config, "partial_rotary_factor", 1)
    for name in ("attention_bias", "mlp_bias", "rope_interleaved"):
        _require(config, name, False)
    architecture = Architecture(
        layers=_count(config, "num_hidden_layers", most=_MOST_LAYERS),
        heads=heads,
        key_value_heads=_count(config, "num_key_value_heads", heads),
        width=width,
        feed_forward_width=_count(config, "intermediate_size"),
        context=min(_count(config, "max_position_embeddings", 2048), _LONGEST_CONTEXT),
        rotary_base=_number(config, "rope_theta", 10_000),
        rotary_pairs="halves",
        epsilon=_number(config, "rms_norm_eps", 1e-6),
        activation="gated silu",
        tied_embeddings=bool(config.get("tie_word_embeddings", False)),
    )
    tensors = {
        "embeddings": StoredTensor("embed_tokens.weight"),
        "final norm gain": StoredTensor("norm.weight"),
    }
    for number, layer in enumerate(architecture.layer_names):
        for ours, theirs in _LLAMA_MATRICES.items():
            tensors[f"{layer} {ours} matrix"] = StoredTensor(
                f"layers.{number}.{theirs}.weight", transposed=True
            )
        for ours, theirs in {"attention": "input", "feed-forward": "post_attention"}.items():
            tensors[f"{layer} {ours} norm gain"] = StoredTensor(f"layers.{number}.{theirs}_layernorm.weight")
    return architecture, tensors


def _require(config: Record, name: str, *usable: object) -> None:
    if config.get(name) not in (None, *usable):
        raise UserError(
            f"its config.json sets {name} to {config[name]}, and only {usable[0]} is computed here"
        )


def _number(config: Record, name: str, default: float | None = None) -> float:
    value = default if config.get(name) is None else config[name]
    if not isinstance(value, int | float) or not 0 < value < 1e18:
        raise UserError(f"its config.json gives no positive number as {name}")
    return float(value)


def _count(config: Record, name: str, default: int | None = None, most: float = math.inf) -> int:
    value = _number(config, name, default)
    if not value.is_integer() or value > most:
        raise UserError(f"its config.json gives an impossible {name}, {value:g}")
    return int(value)
