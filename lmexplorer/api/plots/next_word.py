"""The pictures of the Next word tab."""

from lmexplorer.api.arguments import Models, named_models
from lmexplorer.core.errors import require_type
from lmexplorer.figures.spec import Plot
from lmexplorer.topics.next_word import distribution_figure


def next_word(models: Models, context: str = "", **options: object) -> Plot:
    """The likeliest next words under each model. Options: `top`, `find`, `log`."""
    require_type("context", context, str, "a string")
    chosen = distribution_figure.NextWordOptions.parse(options)
    return distribution_figure.next_word(named_models(models), context, chosen)[0]
