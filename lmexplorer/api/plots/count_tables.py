"""The picture of a model that was made from a count table."""

from lmexplorer.api.arguments import Models, named_model
from lmexplorer.figures.spec import Panels
from lmexplorer.topics.smoothing.count_table_figure import count_table_figure
from lmexplorer.topics.smoothing.tables_figure import TableOptions


def count_table(model: Models, **options: object) -> Panels:
    """The table before and after smoothing. Options: `show` ("counts" or "probabilities") and `words`."""
    return count_table_figure(named_model(model), TableOptions.parse(options))
