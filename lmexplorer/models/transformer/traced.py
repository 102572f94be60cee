"""The attention weights and the logit lens of any model that is built on `Network`."""

from abc import abstractmethod

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.base import S
from lmexplorer.models.capabilities import HasAttention, HasLayers
from lmexplorer.models.transformer.network import Network, Trace


class TracedModel(HasAttention[S], HasLayers[S]):
    """A subclass gives `network`, `last_inputs` and `distributions_from`."""

    @property
    @abstractmethod
    def network(self) -> Network: ...

    def network_inputs(self, context: Ints) -> Ints:
        """`last_inputs` as the network numbers them."""
        return self.last_inputs(context)

    def attention(self, context: Ints) -> Floats:
        weights: list[Floats] = []
        self.network.forward(self.network_inputs(context)[None], trace=Trace(attention=weights, streams=None))
        return np.concatenate(weights)

    def layer_states(self, context: Ints) -> Floats:
        streams: list[Floats] = []
        self.network.forward(self.network_inputs(context)[None], trace=Trace(attention=None, streams=streams))
        return self.network.read_out(np.concatenate(streams))
