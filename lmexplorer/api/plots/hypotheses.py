"""The picture of one line's hypotheses. Those of an n-best list come with the result of `rescore`."""

from lmexplorer.api.arguments import Models, named_model
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Panels
from lmexplorer.topics.sentences.hypotheses import figures as hypotheses_figures
from lmexplorer.topics.sentences.hypotheses import rescoring


def hypotheses(model: Models, line: str, weight: float = 1.0, *, monitor: Monitor = SILENT) -> Panels:
    """The readings of one line, ranked, with the probability of each word."""
    require_type("line", line, str, "a string")
    named, weight = named_model(model), rescoring.RescoringSettings(weight).weight
    if not (ranked := rescoring.rank(named.model, rescoring.parse(line), weight, monitor)):
        raise UserError(f"{named.label} gives every hypothesis a probability of zero.")
    return hypotheses_figures.figure(named, ranked, weight)
