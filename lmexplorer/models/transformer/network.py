"""A decoder-only transformer (Vaswani et al., 2017; Radford et al., 2019): the whole forward pass.

Shapes: B texts side by side, T tokens in each, C numbers for a token, and K for its keys or its values.
Each step leaves its own backward pass on the tape; they are in `layers.py` and `attention.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.neural.layers import GradientTape, Weights, embed, scale
from lmexplorer.models.transformer import attention, layers
from lmexplorer.models.transformer.architecture import Architecture
from lmexplorer.models.transformer.key_value_cache import KeyValueCache
from lmexplorer.models.transformer.prefix_tree import PrefixTree


@dataclass
class Trace:
    """What went on inside a forward pass. Only what is asked for is kept."""

    attention: list[Floats] | None = field(default_factory=list)
    """For each layer, (B, heads, T, keys): the share of each token's attention that each key gets."""
    streams: list[Floats] | None = field(default_factory=list)
    """The residual stream, (B, T, C), after the embeddings and after each layer."""

    def add_stream(self, x: Floats) -> None:
        if self.streams is not None:
            self.streams.append(x)


@dataclass(frozen=True)
class Network:
    """It never writes to its weights, so they may be read-only, transposed or slices of a mapped file."""

    architecture: Architecture
    weights: Weights

    def forward(
        self,
        ids: Ints,
        tape: GradientTape | None = None,
        tree: PrefixTree | None = None,
        cache: KeyValueCache | None = None,
        trace: Trace | None = None,
    ) -> Floats:
        """From (B, T) ids to the (B, T, C) vectors from which each next token is predicted.

        A token sees itself and those before it or, if the ids are the nodes of a `tree`, its ancestors.
        With a `cache`, they all follow the tokens that it holds, and join them there.
        """
        shape = self.architecture
        tape = tape or GradientTape(self.weights)
        trace = trace or Trace(attention=None, streams=None)
        earlier = cache.length if cache else 0
        positions = earlier + (tree.depths if tree else np.arange(ids.shape[1]))  # (T,)
        masks = attention.masks(ids.shape[1], earlier, tree)

        x = scale(tape, embed(tape, ids[..., None]), shape.embedding_scale)  # (B, T, C)
        if shape.positions == "learned":
            x = layers.add_positions(tape, x, positions)
        turns = attention.turns(shape, positions, x.dtype) if shape.positions == "rotary" else None
        x = layers.dropout(tape, x)
        trace.add_stream(x)

        def attend(layer: str, x: Floats) -> Floats:
            """Each token gathers from the tokens that it sees."""
            qkv = layers.linear(tape, x, f"{layer} query", f"{layer} key", f"{layer} value")  # (B, T, C + 2K)
            if turns is not None:
                qkv = attention.rotate(tape, shape, qkv, turns)
            queries, keys_and_values = qkv[..., : shape.query_width], qkv[..., shape.query_width :]
            if cache:
                keys_and_values = cache.write(layer, keys_and_values)  # (B, earlier + T, 2K)
            x = attention.attend(tape, shape, queries, keys_and_values, masks, trace.attention)
            return layers.linear(tape, x, f"{layer} attention output")  # (B, T, C)

        def feed_forward(layer: str, x: Floats) -> Floats:
            """Each token, on its own, goes through a wider hidden layer."""
            if shape.activation == "gated silu":
                x = layers.linear(tape, x, f"{layer} gate", f"{layer} up")
            else:
                x = layers.linear(tape, x, f"{layer} up")
            x = layers.ACTIVATIONS[shape.activation](tape, x)  # (B, T, feed-forward width)
            return layers.linear(tape, x, f"{layer} down")  # (B, T, C)

        def add(sublayer: Callable[[str, Floats], Floats], layer: str, norm: str, x: Floats) -> Floats:
            """x + sublayer(norm(x)), or norm(x + sublayer(x))."""
            add_x = layers.skip_connection(tape, x)
            if shape.normalisation == "before":
                x = layers.normalise(tape, shape, x, norm)
            x = add_x(layers.dropout(tape, sublayer(layer, x)))
            if shape.normalisation == "after":
                x = layers.normalise(tape, shape, x, norm)
            return x

        for layer in shape.layer_names:
            x = add(attend, layer, f"{layer} attention norm", x)
            x = add(feed_forward, layer, f"{layer} feed-forward norm", x)
            trace.add_stream(x)
        if cache:
            cache.length += ids.shape[1]
        return self.read_out(x, tape)

    def read_out(self, stream: Floats, tape: GradientTape | None = None) -> Floats:
        """The residual stream as the softmax reads it. On an earlier layer's, this is the logit lens."""
        if self.architecture.normalisation != "before":
            return stream
        return layers.normalise(tape or GradientTape(self.weights), self.architecture, stream, "final norm")

    @property
    def output_embeddings(self) -> Floats:
        """(vocabulary, C): a token's logit is the product of its row with what `forward` returns."""
        return self.weights["embeddings" if self.architecture.tied_embeddings else "output embeddings"]
