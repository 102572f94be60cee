"""Checking what a script passes in, so that misuse is a `UserError` that says what was expected."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.settings import Settings
from lmexplorer.models.base import Model
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.named_model import NamedModel, default_label

S = TypeVar("S", bound=Settings)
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


def named_models(models: Models) -> list[NamedModel]:
    """The models with their labels, each in its own colour. Equal default labels are numbered."""
    if isinstance(models, Mapping):
        labels, listed = [str(label) for label in models], model_list(models.values())
    else:
        labels, listed = [], model_list(models)
        defaults = [default_label(type(model), model.settings) for model in listed]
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


def check_options(options: Mapping[str, object], *groups: type[Settings]) -> None:
    """Refuse an option that none of the groups declares."""
    known = [name for group in groups for name in group.fields()]
    if unknown := options.keys() - known:
        raise UserError(f"There is no option {min(unknown)!r}. The options are: {', '.join(known)}.")


def options_of(group: type[S], options: Mapping[str, object]) -> S:
    """The settings of one group, from options that may also hold those of others."""
    return group.parse({name: options[name] for name in group.fields() if name in options})
