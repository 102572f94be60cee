"""Training and opening models."""

from collections.abc import Sequence

from lmexplorer.api.arguments import checked_corpus, checked_model, model_list
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.files import PathLike, require_path
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models import registry
from lmexplorer.models.base import Model, TrainableModel
from lmexplorer.models.capabilities import HasNgrams
from lmexplorer.models.ngram.arpa_format import is_arpa_name
from lmexplorer.project.training_text import TOKEN_OPTIONS, TrainingText
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.count_table import CountTable


def model_kind(name: str) -> type[TrainableModel]:
    require_type("model", name, str, 'the name of a kind of model, such as "kneser-ney"')
    return registry.trainable_type(name)


def model_names() -> list[str]:
    """The kinds of model that `train` takes."""
    return registry.names()


def train(
    corpus: Corpus | CountTable,
    model: str,
    *,
    sources: Sequence[Model] = (),
    vocabulary: Model | None = None,
    share: float = 1.0,
    monitor: Monitor = SILENT,
    **settings: object,
) -> Model:
    """Train a model of the named kind. Any notices are kept in its `training.notices`.

    `sources` are the members of a mixture, or a neural model to go on training. With a model as
    `vocabulary`, the corpus is read in that model's tokens and words, so that their perplexities compare.
    `tokens`, `case` and `merges` read it another way, on the same split, and `share` takes less of it.
    A count table may stand for the corpus, if it is enough for the smoother.
    """
    # These bring the readers of files, which a model that is only opened does not need.
    from lmexplorer.api.corpora import check_merges
    from lmexplorer.api.count_tables import model_from_counts

    if isinstance(corpus, CountTable):
        if sources or vocabulary is not None or share != 1:
            raise UserError("A count table has its own words, and takes no sources, vocabulary or share.")
        return model_from_counts(corpus, model_kind(model).name, settings, monitor)
    checked_corpus(corpus)
    reading = {name: settings.pop(name) for name in TOKEN_OPTIONS if name in settings}
    chosen = model_kind(model).settings_type.parse(settings)
    if reading and vocabulary is not None:
        raise UserError(f"A vocabulary brings its own tokens, so leave out {', '.join(reading)}.")
    check_merges(reading, corpus.text.reading.replace(**reading))
    if not (isinstance(share, int | float) and 0 < share <= 1):
        raise UserError(f"share must be a number above 0 and at most 1, not {share!r}.")
    words = None if vocabulary is None else checked_model(vocabulary).vocabulary
    corpus = TrainingText(reading, words, share).of(corpus, monitor.part(0, 0))
    return registry.train(corpus, model, chosen, monitor, model_list(sources))


def check_format(model: str, path: PathLike) -> None:
    """Refuse, before it is trained, a kind of model that cannot be saved as the name of the file asks."""
    kind = model_kind(model)
    if is_arpa_name(path) and not issubclass(kind, HasNgrams):
        raise UserError(f"{kind.title} has no back-off form, so it cannot be written as an ARPA file.")


def load_model(path: PathLike, monitor: Monitor = SILENT) -> Model:
    """Open a saved model or an ARPA file."""
    return registry.load_model(require_path("path", path), monitor)
