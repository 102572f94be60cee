"""Hypotheses ranked by Bayes' rule, with the working."""

import math
from collections.abc import Sequence

from lmexplorer.core import formats
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Column, HeatMap, Panels, Table
from lmexplorer.text.text import UNK
from lmexplorer.topics.labs.evaluation import Evaluation
from lmexplorer.topics.labs.report_figures import score_columns
from lmexplorer.topics.named_model import NamedModel, Probability, caption
from lmexplorer.topics.sentences.hypotheses import rescoring
from lmexplorer.topics.sentences.hypotheses.rescoring import Hypothesis

_WORKED = 4
_ROOMY = 5
"""Up to so many tokens, there is room for their probabilities beside them."""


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


def working(named_model: NamedModel, hypotheses: Sequence[Hypothesis]) -> HeatMap:
    """Each token's probability. Their product is P(words)."""
    places = range(max(len(each.ids) for each in hypotheses))
    shared = rescoring.unknown_words(named_model.model)
    unknown = f"\nAn unknown word: P(<unk>) is shared among {shared:,}."

    def cell(each: Hypothesis, i: int) -> tuple[float, str, str, Probability | None]:
        if i >= len(each.ids) or not named_model.model.vocabulary.scored(each.ids)[i]:
            return math.nan, "", "", None
        p, word = 2 ** float(each.log_probs[i]), int(each.ids[i])
        text, tip = each.tokens[i], f"P({each.tokens[i]} | …) = {formats.probability(p)}"
        if word == UNK:
            tip += unknown
        if len(places) <= _ROOMY:
            text += f"  {formats.probability(p)}"
        return p, text, f"{tip}\nClick for why.", Probability(named_model, each.ids[:i], word)

    rows = [zip(*(cell(each, i) for i in places), strict=True) for each in hypotheses]
    values, texts, tips, keys = zip(*rows, strict=True)
    return HeatMap(
        [f"No. {rank}" for rank in range(1, len(rows) + 1)],
        [str(i + 1) for i in places],
        values,
        format="probability",
        log=True,
        texts=texts,
        tips=tips,
        keys=keys,
        title="P(words), word by word",
    )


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
        ranked = rescoring.rank_all(
            model, lattices, power, monitor.part(i / len(methods), (i + 1) / len(methods))
        )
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
