"""The shape of a transformer: all that its forward pass needs to know besides the weights."""

import math
from dataclasses import dataclass
from typing import Literal

Activation = Literal["squared relu", "gelu", "gated silu"]


@dataclass(frozen=True, kw_only=True)
class Architecture:
    layers: int
    heads: int
    key_value_heads: int
    """With fewer than `heads`, neighbouring heads share their keys and values (Ainslie et al., 2023)."""
    width: int
    """The length of a token's vector. The heads divide it among themselves."""
    feed_forward_width: int
    context: int
    """The most tokens that are read at once."""
    positions: Literal["rotary", "learned", "none"] = "rotary"
    rotary_base: float = 10_000.0
    rotary_pairs: Literal["adjacent", "halves"] = "adjacent"
    """Which numbers of a head turn together: neighbours, or one from each half, as in Llama's checkpoints."""
    normalisation: Literal["before", "after", "none"] = "before"
    """Before each sublayer and the softmax (GPT-2), or after each residual sum (Vaswani et al., 2017)."""
    norm: Literal["rms", "layer"] = "rms"
    epsilon: float = 1e-5
    gains: bool = True
    """Whether the norms within the layers have learned gains. The final norm always has."""
    activation: Activation = "squared relu"
    biases: bool = False
    tied_embeddings: bool = True
    """Whether the softmax uses the input embeddings."""
    embedding_scale: float = 1.0
    """What an embedding is multiplied by on its way in."""

    @property
    def head_width(self) -> int:
        """A head's share of the width, rounded up: to an even number, if its numbers are turned in pairs."""
        multiple = 2 if self.positions == "rotary" else 1
        return multiple * math.ceil(self.width / (self.heads * multiple))

    @property
    def query_width(self) -> int:
        """The length of a token's queries over all heads: `width`, if the heads divide it evenly."""
        return self.heads * self.head_width

    @property
    def key_width(self) -> int:
        """The length of a token's keys, or of its values, over all heads."""
        return self.key_value_heads * self.head_width

    @property
    def layer_names(self) -> list[str]:
        return [f"layer {number + 1}" for number in range(self.layers)]

    def embedding_shapes(self, vocabulary_size: int) -> dict[str, tuple[int, ...]]:
        names = ["embeddings"] if self.tied_embeddings else ["embeddings", "output embeddings"]
        return dict.fromkeys(names, (vocabulary_size, self.width))

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The weights between the embeddings and the softmax. A matrix is (inputs, outputs)."""
        width, inner = self.width, self.feed_forward_width
        matrices = {
            "query": (width, self.query_width),
            "key": (width, self.key_width),
            "value": (width, self.key_width),
            "attention output": (self.query_width, width),
            "up": (width, inner),
            "down": (inner, width),
        }
        if self.activation == "gated silu":
            matrices["gate"] = (width, inner)

        shapes: dict[str, tuple[int, ...]] = {}
        norms = ["final norm"] if self.normalisation == "before" else []
        if self.positions == "learned":
            shapes["positions"] = (self.context, width)
        for layer in self.layer_names:
            for name, shape in matrices.items():
                shapes[f"{layer} {name} matrix"] = shape
                if self.biases:
                    shapes[f"{layer} {name} bias"] = shape[1:]
            if self.gains and self.normalisation != "none":
                norms += [f"{layer} attention norm", f"{layer} feed-forward norm"]
        for name in norms:
            shapes[f"{name} gain"] = (width,)
            if self.biases and self.norm == "layer":
                shapes[f"{name} bias"] = (width,)
        return shapes
