"""The jobs behind the shelf. Each runs in a worker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.settings import Settings
from lmexplorer.models import registry
from lmexplorer.models.base import Model
from lmexplorer.models.scoring.score import Score
from lmexplorer.models.scoring.seen_text import has_learned
from lmexplorer.project.pretrained import missing_reference, references
from lmexplorer.project.training_text import TrainingText
from lmexplorer.text.corpus import Corpus


@dataclass(frozen=True)
class Assessed:
    model: Model
    dev: Score | None
    size: int
    shared: dict[str, Any]
    """Counts made on the way, for the next model to use."""


def assess(model: Model, corpus: Corpus | None, monitor: Monitor) -> Assessed:
    monitor.progress(1, "Scoring the dev text")
    if corpus:
        model = registry.keep_checkpoint(model, corpus, monitor)
    dev = None
    # A pretrained model would take minutes, so its card scores a sample: see `dev_bits.py`.
    is_scored = model.normalised and model.has_whole_vocabulary and not model.is_pretrained
    if corpus and is_scored and len(corpus.dev):
        dev = model.score(corpus.dev)
    size = model.file_size() + sum(reference.weight_bytes for reference in references(model))
    return Assessed(model, dev, size, corpus.shared if corpus else {})


def train(
    corpus: Corpus,
    text: TrainingText,
    name: str,
    settings: Settings,
    sources: Sequence[Model],
    monitor: Monitor,
) -> Assessed:
    """If the model reads the corpus its own way, that reading is published before any checkpoint."""
    if text != TrainingText():
        corpus = text.of(corpus, monitor.part(0, 0))
        monitor.publish(corpus)
    return assess(registry.train(corpus, name, settings, monitor, sources), corpus, monitor)


def import_model(path: PathLike, corpus: Corpus | None, monitor: Monitor) -> Assessed:
    return assess_imported(registry.load_model(path, monitor), corpus, monitor)


def assess_imported(model: Model, corpus: Corpus | None, monitor: Monitor) -> Assessed:
    """A model that has learned the dev text gets no figure on it."""
    assessed = assess(model, corpus, monitor)
    if corpus and assessed.dev and has_learned(model, corpus.parts["dev"], corpus.parts["train"]):
        return replace(assessed, dev=None)
    return assessed


def fetch_weights(model: Model, folder: Path | None, corpus: Corpus | None, monitor: Monitor) -> Assessed:
    """Take a pretrained model's missing weights from a folder, or else download them."""
    if reference := missing_reference(model):
        if folder:
            reference.locate(folder, monitor)
        else:
            reference.download(monitor)
    return assess(model, corpus, monitor)


def downloaded_models(names: list[str], monitor: Monitor) -> list[str]:
    """Those of these models of Hugging Face that are on this computer."""
    from lmexplorer.models.pretrained import hub

    return [name for name in names if hub.downloaded(name)]


def save_model(model: Model, path: PathLike, monitor: Monitor) -> None:
    model.save(path, monitor)


def save_arpa(model: Model, path: PathLike, monitor: Monitor) -> None:
    model.save_arpa(path, monitor)
