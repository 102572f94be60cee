"""Hypotheses ranked by Bayes' rule, with the working."""

from collections.abc import Sequence

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Column, Panels, Table
from lmexplorer.text.text import END, UNK
from lmexplorer.topics.labs.evaluation import Evaluation
from lmexplorer.topics.labs.report_figures import score_columns
from lmexplorer.topics.named_model import NamedModel, Probability, caption
from lmexplorer.topics.sentences.hypotheses import rescoring
from lmexplorer.topics.sentences.hypotheses.rescoring import Hypothesis

_WORKED = 3


def ranking(hypotheses: Sequence[Hypothesis], weight: float) -> Table:
    power = "" if weight == 1 else f" to the power {weight:g}"
    return Table(
        [
            Column("Hypothesis", [each.text for each in hypotheses]),
            Column(
                "Sound", [2**each.acoustic for each in hypotheses], "probability", help="P(sound | words)"
            ),
            Column(
                "Model", [2 ** each.log_probs.sum() for each in hypotheses], "probability", help="P(words)"
            ),
            Column(
                "Posterior",
                [each.posterior for each in hypotheses],
                "probability",
                help="P(words | sound): this row's product as a share of all those listed.",
            ),
        ],
        highlighted=[0],
        title=f"P(words | sound) ∝ P(sound | words) × P(words){power}",
    )


def working(named_model: NamedModel, hypotheses: Sequence[Hypothesis]) -> Table:
    """Each token's probability, in a pair of columns for each hypothesis. Their product is P(words)."""
    length, columns = max(len(each.ids) for each in hypotheses), []
    for rank, each in enumerate(hypotheses, 1):
        cells = [_cell(named_model, each, place) for place in range(length)]
        tokens, probabilities, tips, keys = zip(*cells, strict=True)
        columns.append(Column(f"No. {rank}", tokens, align="right", keys=keys, tips=tips))
        columns.append(Column("P", probabilities, "probability", align="left", keys=keys, tips=tips))
    unit = named_model.model.vocabulary.tokenizer.unit
    return Table(columns, title=f"P(words), {unit} by {unit}")


def _cell(
    named_model: NamedModel, hypothesis: Hypothesis, place: int
) -> tuple[str, float | str, str, Probability | None]:
    if place >= len(hypothesis.ids):
        return "", "", "", None
    token, word = hypothesis.tokens[place], int(hypothesis.ids[place])
    if not named_model.model.vocabulary.scored(hypothesis.ids)[place] and word != UNK:
        return ("", "", "", None) if word == END else (token, "given", "", None)
    tip = "An unknown word: P(<unk>) times the probability of its spelling. " if word == UNK else ""
    key = Probability(named_model, hypothesis.ids[:place], word)
    return token, 2 ** float(hypothesis.log_probs[place]), f"{tip}Click for why.", key


def figure(named_model: NamedModel, hypotheses: Sequence[Hypothesis], weight: float) -> Panels:
    panels = [ranking(hypotheses, weight), working(named_model, hypotheses[:_WORKED])]
    return Panels(panels, columns=1, caption=f"{caption([named_model])} Model weight {weight:g}.")


def accuracies(
    named_models: Sequence[NamedModel],
    name: str,
    lines: Sequence[str],
    weight: float,
    monitor: Monitor = SILENT,
) -> Table:
    lattices, found = list(map(rescoring.parse, lines)), {}
    methods = [
        ("Sound alone", named_models[0].model, 0.0),
        *((s.label, s.model, weight) for s in named_models),
    ]
    for i, (label, model, power) in enumerate(methods):
        ranked = rescoring.rank_all(model, lattices, power, monitor.step(i, len(methods)))
        found[label] = {"Accuracy": rescoring.accuracy(lattices, ranked)}
    starred = sum(any(each.right for each in place) for lattice in lattices for place in lattice)
    sizes = f"{starred:,} starred choices in {len(lines):,} lines"
    # Nothing is known of where the lines come from, so the title does not call them held out.
    return Table(
        score_columns(Evaluation(found)),
        title="Right choices",
        subtitle=sizes,
        caption=f"{name}: {sizes}; model weight {weight:g}. {caption(named_models)}",
    )
