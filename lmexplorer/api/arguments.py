"""Checking what a script passes in, so that misuse is a `UserError` that says what was expected."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.monitor import SILENT, Monitor, NoticeList
from lmexplorer.core.settings import Settings
from lmexplorer.models.base import Model
from lmexplorer.models.inputs import FILE_OPTIONS, context_tokens
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.named_model import NamedModel, default_label

S = TypeVar("S", bound=Settings)
T = TypeVar("T")
Models = Model | Iterable[Model] | Mapping[str, Model]
"""One model, several, or a dictionary from labels to models."""


def checked_corpus(corpus: Corpus) -> Corpus:
    require_type("corpus", corpus, Corpus, "a corpus from load_corpus or corpus_from")
    return corpus


def checked_model(model: Model) -> Model:
    require_type("model", model, Model, "a model from train or load_model")
    return model


def model_list(models: Model | Iterable[Model]) -> list[Model]:
    if isinstance(models, str) or not isinstance(models, Iterable):
        return [checked_model(models)]
    return [checked_model(model) for model in models]


def _label(model: Model) -> str:
    return model.own_name or default_label(type(model), model.settings)


def named_models(models: Models) -> list[NamedModel]:
    """The models with their labels, each in its own colour. Equal default labels are numbered."""
    if isinstance(models, Mapping):
        labels, listed = [str(label) for label in models], model_list(models.values())
    else:
        labels, listed = [], model_list(models)
        defaults = [_label(model) for model in listed]
        for place, label in enumerate(defaults):
            earlier = defaults[:place].count(label)
            labels.append(f"{label} ({earlier + 1})" if earlier else label)
    if not listed:
        raise UserError("Give at least one model.")
    return [NamedModel(labels[style], style, model) for style, model in enumerate(listed)]


def named_model(model: Models) -> NamedModel:
    first, *others = named_models(model)
    if others:
        raise UserError(f"This shows one model at a time, and {len(others) + 1} were given.")
    return first


def models_after(models: Models, context: str, monitor: Monitor) -> list[NamedModel]:
    """`named_models`, with a notice of the words of the context that any of them does not know."""
    named = named_models(models)
    notices = NoticeList(SILENT)
    for each in named:
        context_tokens(context, each.model.vocabulary, notices)
    for notice in dict.fromkeys(notices.notices):
        monitor.notice(notice)
    return named


def model_after(model: Models, context: str, monitor: Monitor) -> NamedModel:
    named = named_model(model)
    context_tokens(context, named.model.vocabulary, monitor)
    return named


def capable_model(named: NamedModel, capability: type, needed: str) -> NamedModel:
    """The model, or the first member of a mixture, that has the capability."""
    if isinstance(named.model, capability):
        return named
    for member in named.model.members:
        if isinstance(member, capability):
            return NamedModel(f"{named.label}: {member.title}", named.style, member)
    raise UserError(f"This looks inside {needed}, and {named.label} is none.")


def labelled_by_file(opened: Sequence[tuple[str, Model]]) -> dict[str, Model]:
    """Models by their default labels. Those that would share one get their file's name too."""
    labels = [_label(model) for _, model in opened]
    names = [Path(path).name for path, _ in opened]
    labelled = {}
    for label, name, (path, model) in zip(labels, names, opened, strict=True):
        file = name if names.count(name) == 1 else path
        labelled[label if labels.count(label) == 1 else f"{label} ({file})"] = model
    return labelled


def chosen_figure(show: str, **figures: T) -> T:
    """One of the figures that a page has."""
    if show not in list(figures):
        raise UserError(f"show must be one of {', '.join(figures)}, not {show!r}.")
    return figures[show]


def check_options(options: Mapping[str, object], *groups: type[Settings]) -> None:
    """Refuse an option that none of the groups declares."""
    known = [name for group in groups for name in group.fields()]
    if unknown := options.keys() - known:
        raise UserError(f"There is no option {min(unknown)!r}. The options are: {', '.join(known)}.")


def options_of(group: type[S], options: Mapping[str, object]) -> S:
    """The settings of one group, from options that may also hold those of others."""
    return group.parse({name: options[name] for name in group.fields() if name in options})


def parted_options(options: Mapping[str, object]) -> tuple[dict[str, object], dict[str, object]]:
    """The options for reading a file, and the others."""
    of_file = {name: value for name, value in options.items() if name in FILE_OPTIONS}
    return of_file, {name: value for name, value in options.items() if name not in FILE_OPTIONS}
