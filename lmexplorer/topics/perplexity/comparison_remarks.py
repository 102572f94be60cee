"""What a reader of a comparison must be told."""

from collections.abc import Sequence

from lmexplorer.core import formats
from lmexplorer.models.scoring.seen_text import MAY_HAVE_SEEN
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.perplexity.comparison import TextResults, comparable_groups, leaders_of, ranked_groups
from lmexplorer.topics.perplexity.curves_figure import no_best_note, zero_note

_UNKNOWN_GAP = 0.02
NOT_RANKED = "Perplexity ranks only models that share a vocabulary."


def remarks(named_models: Sequence[NamedModel], results: Sequence[TextResults]) -> list[str]:
    """Those that hold for bits per character and for perplexity alike."""
    found = _disagreements(named_models, results) + learned_remarks(named_models, results)
    zeros = [
        f"{named_model.label}: {zero_note(scored.score)}."
        for each in results
        for named_model, scored in zip(named_models, each.scored, strict=True)
        if scored and scored.score.zero
    ]
    found += zeros[:1]
    for named_model in named_models:
        if not named_model.model.normalised:
            found.append(f"{named_model.label} gives scores, so it has no perplexity.")
    if rebuilt := [each.label for each in results if any(each.scored) and not each.has_characters]:
        found.append(
            f"No bits per character for {', '.join(rebuilt)}: the project was saved without the spelling and "
            "spacing. Open the text's file again."
        )
    return found


def perplexity_remarks(named_models: Sequence[NamedModel], results: Sequence[TextResults]) -> list[str]:
    found = []
    unknown = [scored.score.oov_rate for each in results for scored in each.scored[:1] if scored]
    if unknown and max(unknown) - min(unknown) > _UNKNOWN_GAP:
        by = "bits per character" if all(each.has_characters for each in results) else "“Without unknown”"
        found.append(f"<unk> is easy to predict, so compare these texts by {by}.")
    if len(comparable_groups([each.model for each in named_models])) > 1:
        found.append(NOT_RANKED)
    return found


def _disagreements(named_models: Sequence[NamedModel], results: Sequence[TextResults]) -> list[str]:
    """A sentence for each vocabulary whose leader with the unknown tokens does not lead without them."""
    found = []
    for text in results:
        groups = ranked_groups([each.model for each in named_models], text.ranked_scores())
        for leaders in map(leaders_of, groups):
            if not leaders.agree:
                note = no_best_note(*(named_models[n].label for n in leaders))
                found.append(f"On {text.label}, {note[0].lower()}{note[1:]}" if len(results) > 1 else note)
    return found


def learned_remarks(named_models: Sequence[NamedModel], results: Sequence[TextResults]) -> list[str]:
    """Whatever makes a text less than held out."""
    found = [
        f"The models learned all of {r.label}, so none is best on it." for r in results if not r.held_out
    ]
    overlaps = [
        f"{formats.count(r.seen)} of {formats.count(r.sentences)} in {r.label}"
        for r in results
        if r.seen and r.held_out
    ]
    if overlaps:
        found.append(f"Sentences that also occur in training flatter the models: {'; '.join(overlaps)}.")
    for n, named_model in enumerate(named_models):
        if named_model.model.is_pretrained:
            found.append(f"{named_model.label} is {MAY_HAVE_SEEN}.")
        if learned := [r.label for r in results if n in r.learned_by]:
            found.append(f"{named_model.label} was trained on sentences of {', '.join(learned)}: not ranked.")
    return found
