"""The pictures of the Labs tab."""

from lmexplorer.api import exercises
from lmexplorer.api.exercises import Numbers, Strings
from lmexplorer.api.labs import ClassifyingResult, TaggingResult, TransliterationResult
from lmexplorer.core.errors import require_type
from lmexplorer.figures.spec import Figure, Panels, Plot, Table
from lmexplorer.topics.labs.classifying import figures as classifying_figures
from lmexplorer.topics.labs.classifying.text_figures import Selection
from lmexplorer.topics.labs.entropy.figures import entropy_figures
from lmexplorer.topics.labs.maxent.figures import maxent_figures
from lmexplorer.topics.labs.tagging import figures as tagging_figures


def entropy(p: Numbers, m: Numbers = "", names: Strings = "") -> Panels:
    """A distribution beside a model of it, and the entropy of a coin."""
    figures = entropy_figures(exercises.entropy_options(p, m, "", names))
    return Panels([figures.bars, figures.coin], caption=figures.bars.caption)


def maximum_entropy(
    outcomes: Strings, constraints: Strings = "", *, step: int | None = None, weights: Numbers = ""
) -> Plot:
    """The distribution that `lmexplorer.maximum_entropy` gives, with its working."""
    problem = exercises.solved_problem(outcomes, constraints, step)
    return maxent_figures(problem, step, exercises.typed_numbers("weights", weights))[0]


def transliteration(result: TransliterationResult, text: str, top: int = 3) -> Table:
    """The likeliest spellings of some words."""
    require_type("result", result, TransliterationResult, "a result of transliterate")
    return result.spellings(text, top)


def tagging(result: TaggingResult, text: str = "", **options: object) -> Figure:
    """Options: `show` ("lattice", "tags" or "confusions") and `tagger`."""
    require_type("result", result, TaggingResult, "a result of tag")
    return tagging_figures.figure(result.trained, tagging_figures.TaggingView.parse(options | {"text": text}))


def classifying(
    result: ClassifyingResult, text: str = "", *, number: int | None = None, **options: object
) -> Figure:
    """The heaviest words, or a text coloured by its evidence: yours, or the held-out one of that `number`.

    Option: `show` ("words", "weights", "confusions", "texts", "error by length" or "error by size").
    """
    require_type("result", result, ClassifyingResult, "a result of classify")
    require_type("number", number, int | None, "a whole number")
    if number is not None:
        options["show"] = "texts"
    view = classifying_figures.ClassifyingView.parse(options | {"text": text})
    return classifying_figures.figure(result.trained, view, Selection(number=number))
