"""The pictures of the Labs tab."""

from lmexplorer.api import exercises
from lmexplorer.api.arguments import Models, named_model
from lmexplorer.api.exercises import Numbers, Strings
from lmexplorer.api.labs import ClassifyingResult, TaggingResult, TransliterationResult
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Figure, Panels, Plot, Table
from lmexplorer.topics.labs.classifying import figures as classifying_figures
from lmexplorer.topics.labs.entropy.figures import entropy_figures
from lmexplorer.topics.labs.maxent.figures import maxent_figures
from lmexplorer.topics.labs.tagging import figures as tagging_figures
from lmexplorer.topics.sentences.hypotheses import figures as hypotheses_figures
from lmexplorer.topics.sentences.hypotheses import rescoring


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


def hypotheses(model: Models, line: str, weight: float = 1.0, *, monitor: Monitor = SILENT) -> Panels:
    """The readings of one line, ranked, with the probability of each word."""
    require_type("line", line, str, "a string")
    named, weight = named_model(model), rescoring.RescoringSettings(weight).weight
    if not (ranked := rescoring.rank(named.model, rescoring.parse(line), weight, monitor)):
        raise UserError(f"{named.label} gives every hypothesis a probability of zero.")
    return hypotheses_figures.figure(named, ranked, weight)


def transliteration(result: TransliterationResult, text: str, top: int = 3) -> Table:
    """The likeliest spellings of some words."""
    require_type("result", result, TransliterationResult, "a result of transliterate")
    return result.spellings(text, top)


def tagging(result: TaggingResult, text: str = "", **options: object) -> Figure:
    """Options: `show` ("lattice", "tags" or "confusions") and `tagger`."""
    require_type("result", result, TaggingResult, "a result of tag")
    return tagging_figures.figure(result.trained, tagging_figures.TaggingView.parse(options | {"text": text}))


def classifying(result: ClassifyingResult, text: str = "", **options: object) -> Figure:
    """The heaviest words, or the class of a text. Option: `show` ("words", "weights" or "confusions")."""
    require_type("result", result, ClassifyingResult, "a result of classify")
    view = classifying_figures.ClassifyingView.parse(options | {"text": text})
    return classifying_figures.figure(result.trained, view)
