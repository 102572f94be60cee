"""How much of a new text was never seen in training."""

from dataclasses import dataclass
from typing import Literal

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.palette import ACCENT, FAINT
from lmexplorer.figures.spec import Axis, Bars, Line, Panels, Plot
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.smoothing.held_out import sparseness


@dataclass(frozen=True)
class SparseOptions(Settings):
    order: int = setting(5, "The longest n-grams to count.", label="Up to order", low=1, high=10)
    curves: Literal["tokens", "types"] = setting(
        "tokens",
        "Whether the curves count every occurrence of an n-gram, or each different n-gram once.",
    )
    merged: bool = setting(
        False, "Read rare and new words as <unk>, as the models do.", label="Rare words as <unk>"
    )


def sparse_data(corpus: Corpus, options: SparseOptions, monitor: Monitor = SILENT) -> Panels:
    found, orders = sparseness(corpus, options.order, options.merged, monitor), range(1, options.order + 1)
    share = Axis("Never seen in training", percent=True, limits=(0, 1.08))
    bars = [
        Bars(shares[-1], label=label, style=style, texts=[f"{each:.0%}" for each in shares[-1]])
        for label, style, shares in (("Tokens", ACCENT, found.tokens), ("Types", FAINT, found.types))
    ]
    curves = found.tokens if options.curves == "tokens" else found.types
    lines = [Line(found.sizes, curves[:, n - 1], label=f"n = {n}", style=n - 1) for n in orders]
    words = "Rare and new words are read as <unk>" if options.merged else "Words are compared as written"
    return Panels(
        [
            Plot(bars, Axis("Order", categories=[str(n) for n in orders]), share, title="By order"),
            Plot(
                lines, Axis("Training tokens", log=True), share, title=f"By training size ({options.curves})"
            ),
        ],
        title=f"How many n-grams of the {found.part} text were never seen in training",
        subtitle=f"Without smoothing, each of them would be impossible. {words}.",
        caption=f"{corpus.describe()}.",
    )
