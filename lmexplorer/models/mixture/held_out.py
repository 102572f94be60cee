"""Members for a mixture that have not seen the text on which it is tuned and measured."""

from collections.abc import Sequence

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor, ProgressOnly
from lmexplorer.models import registry
from lmexplorer.models.base import Model, TrainableModel
from lmexplorer.models.scoring.seen_text import remembers_dev
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.passages import sample_checksums


def held_out_members(
    members: Sequence[Model], corpus: Corpus, monitor: Monitor
) -> tuple[Corpus, list[Model]]:
    """The corpus with a dev part, and the members, each trained again without that part if it saw it."""
    return _members_for(corpus.with_dev(monitor), members, corpus, monitor)


def members_for_measuring(
    members: Sequence[Model], corpus: Corpus, monitor: Monitor
) -> tuple[Corpus, list[Model]]:
    """`held_out_members` on `Corpus.for_measuring`, unless a member is tied to the present vocabulary."""
    if not can_hold_out(members, corpus):
        return held_out_members(members, corpus, monitor)
    return _members_for(corpus.for_measuring(monitor), members, corpus, monitor)


def _members_for(
    split: Corpus, members: Sequence[Model], corpus: Corpus, monitor: Monitor
) -> tuple[Corpus, list[Model]]:
    if split.dev is split.train:  # too short to hold anything out
        return split, list(members)
    result = []
    for number, member in enumerate(members):
        if split.vocabulary is not corpus.vocabulary or _has_seen_dev(member, corpus, split):
            stage = ProgressOnly(monitor.step(number, len(members)))
            member = _retrained(member, split, stage)
        result.append(member)
    return split, result


def can_hold_out(members: Sequence[Model], corpus: Corpus) -> bool:
    """False if the dev text has to come from the training text, and some member cannot be trained again."""
    return len(corpus.dev) > 0 or all(map(_can_retrain, members))


def _has_seen_dev(member: Model, corpus: Corpus, split: Corpus) -> bool:
    # The dev part was cut from the training text, which a model of unknown origin has probably learned.
    if split is not corpus and member.training.seen in ((), sample_checksums(corpus.parts["train"])):
        return True
    return remembers_dev(member, split)


def _can_retrain(model: Model) -> bool:
    return isinstance(model, TrainableModel) and all(map(_can_retrain, model.members))


def _retrained(model: Model, corpus: Corpus, monitor: Monitor) -> Model:
    if not _can_retrain(model):
        raise UserError(f"{model.title} may have seen all of this corpus: mix it on one that has a dev text.")
    members = [_retrained(member, corpus, monitor.part(0, 0)) for member in model.members]
    return registry.train(corpus, model.name, model.settings, monitor, members)
