"""The logit lens: what a transformer would predict if it stopped after each of its layers."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.capabilities import HasLayers
from lmexplorer.text.text import UNK
from lmexplorer.topics.inside.tokens import example_ids, input_names, reads_from_start
from lmexplorer.topics.named_model import NamedModel

EXAMPLE = "London is the capital of England and Paris is the capital of"
_LONGEST_CONTEXT = 1024


@dataclass(frozen=True, eq=False)
class Lens:
    """Stage 0 is the embeddings, and stage n is after layer n. Places are the last of the context."""

    names: list[str]
    """Of the token at each place."""
    best: Ints
    """(stage, place): the likeliest next token."""
    best_probability: Floats
    place: int
    """The one that is followed through the layers."""
    distributions: Floats
    """(stage, token id) at that place."""
    remark: str

    def likeliest(self) -> int:
        """The model's own prediction at the followed place, other than `<unk>`."""
        final = self.distributions[-1]
        return int(np.where(np.arange(len(final)) == UNK, 0, final).argmax())

    def ranks(self, token: int) -> Ints:
        """At each stage, from 1."""
        return 1 + (self.distributions > self.distributions[:, [token]]).sum(axis=1)


def logit_lens(
    named_model: NamedModel, context: str, places: int, back: int, monitor: Monitor = SILENT
) -> Lens:
    """At the last `places` tokens. The one to follow lies `back` tokens before the last."""
    model = cast(HasLayers, named_model.model)
    ids, remark = model.vocabulary.context(context), ""
    if not len(ids):
        ids, remark = example_ids(named_model, EXAMPLE), "The text is an example."
    elif len(ids) > _LONGEST_CONTEXT:
        ids, remark = ids[-_LONGEST_CONTEXT:], f"Only the last {_LONGEST_CONTEXT:,} tokens are read."
    monitor.progress(0, "Reading")
    inputs = model.last_inputs(ids)
    from_start = reads_from_start(model, ids)
    names = input_names(model.vocabulary, inputs, from_start)
    # The boundary symbol's column is the same for every text.
    shown = min(places, max(len(names) - 1, 1) if from_start else len(names))
    states = model.layer_states(ids)[:, -shown:]
    place = max(shown - 1 - back, 0)
    best, best_probability, followed = [], [], []
    for stage, stage_states in enumerate(states):
        monitor.progress(stage / len(states), "Reading the layers")
        p = model.distributions_from(stage_states)
        best.append(p.argmax(axis=1))
        best_probability.append(p.max(axis=1))
        followed.append(p[place].astype(np.float32))
    return Lens(names[-shown:], np.array(best), np.array(best_probability), place, np.array(followed), remark)
