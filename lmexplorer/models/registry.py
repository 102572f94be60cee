"""Every kind of model by name: training one, and opening a saved one."""

import inspect
import pkgutil
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from lmexplorer import migration
from lmexplorer.core import store
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.limits import require_memory
from lmexplorer.core.monitor import SILENT, Monitor, Stage
from lmexplorer.core.settings import Settings
from lmexplorer.core.store import Record
from lmexplorer.models.base import Model, TrainableModel
from lmexplorer.models.pretrained.names import is_pretrained_name
from lmexplorer.models.training_record import CurvePoint, Training
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.passages import sample_checksums
from lmexplorer.text.vocabulary import Vocabulary

T = TypeVar("T", bound=TrainableModel)

# Named rather than imported, so that an n-gram command does not wait for SciPy or Numba.
MODELS = {
    "mle": "ngram.mle:MaximumLikelihood",
    "add-lambda": "ngram.add_lambda:AddLambda",
    "witten-bell": "ngram.witten_bell:WittenBell",
    "good-turing": "ngram.good_turing:GoodTuring",
    "katz": "ngram.katz:Katz",
    "interpolation": "ngram.interpolation:Interpolation",
    "absolute": "ngram.absolute:AbsoluteDiscounting",
    "kneser-ney": "ngram.kneser_ney:KneserNey",
    "modified-kneser-ney": "ngram.modified_kneser_ney:ModifiedKneserNey",
    "stupid-backoff": "ngram.stupid_backoff:StupidBackoff",
    "maxent": "maxent.model:Maxent",
    "feedforward": "neural.feedforward:FeedForward",
    "lstm": "neural.lstm:Lstm",
    "transformer": "transformer.model:Transformer",
    "mixture": "mixture.model:Mixture",
}
_SAVED = MODELS | {
    "pretrained": "pretrained.model:PretrainedModel",
    "arpa": "ngram.imported:ImportedModel",
    "counts": "ngram.from_counts:CountTableModel",
}


_registered: dict[str, type[TrainableModel]] = {}


def names() -> list[str]:
    """The models that can be trained: ours, then those that were registered."""
    return [*MODELS, *_registered]


def register(kind: type[T]) -> type[T]:
    """Make a model of your own known by its `name`, in this process. It also works as a class decorator.

    It can then be trained, swept, mixed, saved and loaded. Registering a name again replaces the class,
    so a notebook's cell can be run twice.
    """
    if not (isinstance(kind, type) and issubclass(kind, TrainableModel)):
        raise UserError(f"register takes a subclass of Smoother or TrainableModel, not {kind!r}.")
    if inspect.isabstract(kind):
        raise UserError(f"{kind.__name__} must define {', '.join(sorted(kind.__abstractmethods__))}.")
    for attribute in ("name", "title", "summary"):
        text = getattr(kind, attribute, None)
        if not (isinstance(text, str) and text):
            raise UserError(f'{kind.__name__} needs a {attribute}: add {attribute} = "…" to the class.')
    if kind.name in _SAVED:
        raise UserError(f"{kind.name!r} is a built-in model: give {kind.__name__} a name of its own.")
    settings_type = getattr(kind, "settings_type", None)
    if not (isinstance(settings_type, type) and issubclass(settings_type, Settings)):
        raise UserError(f"{kind.__name__} needs a settings_type, which is a subclass of Settings.")
    settings_type()  # a wrong declaration is reported now, and not in the middle of a sweep
    _registered[kind.name] = kind
    return kind


def model_type(name: str) -> type[Model]:
    if name in _registered:
        return _registered[name]
    if name not in _SAVED:
        raise UserError(f"There is no model {name!r}. The models are: {', '.join(names())}.")
    found: type[Model] = pkgutil.resolve_name(f"lmexplorer.models.{_SAVED[name]}")
    return found


def trainable_type(name: str) -> type[TrainableModel]:
    kind = model_type(name)
    if not issubclass(kind, TrainableModel):
        raise UserError(f"The model {name!r} is read from a file, and cannot be trained.")
    return kind


class _Recorder(Stage):
    """Notes what happens in training, and writes it into the `training` of each checkpoint and the model."""

    def __init__(self, whole: Monitor, corpus: Corpus, earlier: Training) -> None:
        super().__init__(whole)
        self.corpus = corpus
        self.began = time.perf_counter() - earlier.seconds
        self.notices: list[str] = []
        self.curve = [replace(point, kept=False) for point in earlier.curve]
        self.seen_earlier = earlier.seen

    def notice(self, message: str) -> None:
        if message not in self.notices:
            self.notices.append(message)
            super().notice(message)

    def publish(self, partial: object) -> None:
        if isinstance(partial, CurvePoint):
            self.curve.append(partial)
        elif isinstance(partial, Model):
            self.record_on(partial, stopped=True)
        super().publish(partial)

    def record_on(self, model: Model, stopped: bool) -> None:
        curve, seen = model.training.curve, model.training.seen
        if not curve and self.curve:
            curve = (*self.curve[:-1], replace(self.curve[-1], kept=True))
        if not seen and not model.members:
            seen = tuple(sorted({*self.seen_earlier, *sample_checksums(self.corpus.parts["train"])}))
        seconds = time.perf_counter() - self.began
        model.training = Training(self.corpus.describe(), seconds, tuple(self.notices), curve, stopped, seen)


def train(
    corpus: Corpus,
    name: str,
    settings: Settings | None = None,
    monitor: Monitor = SILENT,
    sources: Sequence[Model] = (),
) -> Model:
    """Train a model, from scratch or on top of `sources` (see `TrainableModel.fit_from`)."""
    kind = trainable_type(name)
    settings = settings or kind.settings_type()
    require_memory(kind.estimate(corpus, settings).memory, f"Training this {kind.title} model")
    earlier = sources[0].training if sources and kind.resumable else Training()
    recorder = _Recorder(monitor, corpus, earlier)
    if sources:
        model = kind.fit_from(sources, corpus, settings, recorder)
    else:
        model = kind.fit(corpus, settings, recorder)
    recorder.record_on(model, stopped=False)
    return model


def keep_checkpoint(model: Model, corpus: Corpus, monitor: Monitor = SILENT) -> Model:
    """The model to keep when its training on this corpus was stopped. Any other is returned as it is."""
    training = model.training
    if isinstance(model, TrainableModel) and training.stopped and training.corpus == corpus.describe():
        return model.measured_on_whole_dev(corpus.with_dev(SILENT), monitor)
    return model


def restore(record: Record, vocabulary: Vocabulary) -> Model:
    """The inverse of `Model.record`."""
    if record["name"] not in _SAVED and record["name"] not in _registered:
        raise UserError(
            f"This file holds a model of the kind {record['name']!r}, which is not built in. "
            "In Python, pass its class to lmexplorer.register first."
        )
    kind = model_type(record["name"])
    model = kind.restore(vocabulary, kind.settings_type.parse(record["settings"]), record["state"])
    model.training = Training.restore(record["training"])
    if model.is_pretrained:  # its weights are not in the file, and may be missing
        return model
    # Arrays that do not belong together fail here, while the file can still be blamed.
    p = model.distribution(np.zeros(1, np.int32))
    if p.shape != (len(vocabulary),) or not np.isfinite(p).all():
        raise ValueError("the model does not fit its vocabulary")
    return model


def load_model(path: PathLike, monitor: Monitor = SILENT) -> Model:
    """Open a saved model, an ARPA file, or a pretrained model: hf:OWNER/NAME or a folder."""
    if is_pretrained_name(path):
        from lmexplorer.models.pretrained.loading import load_pretrained

        return load_pretrained(path, monitor)
    if store.kind_of(path) is None:
        from lmexplorer.models.ngram.arpa_reader import read_arpa

        return read_arpa(path, monitor)
    with migration.opened(path, "model") as record:
        return restore(record["model"], Vocabulary.restore(record["vocabulary"]))
