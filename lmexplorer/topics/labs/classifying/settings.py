"""What a training of the classifiers can be asked for."""

from dataclasses import dataclass
from typing import Literal

from lmexplorer.core.settings import setting
from lmexplorer.text.readers.formats import FormatName
from lmexplorer.topics.labs.held_out import HeldOutSettings

_USUAL_ORDERS = {"words": 1, "characters": 4}


@dataclass(frozen=True)
class ClassifyingSettings(HeldOutSettings):
    prior: str | None = setting(
        None,
        "P(class) before a text is seen: 0.7 for the first class, doyle=0.7 for a named one, or “equal”. "
        "Auto is each class's share of the training texts.",
    )
    tokens: Literal["words", "characters"] = setting("words", "What both methods count.", more=True)
    smoother: Literal["witten-bell", "add-lambda", "absolute", "kneser-ney", "modified-kneser-ney"] = setting(
        "witten-bell", "How each class's n-gram model is smoothed.", more=True
    )
    lambda_: float = setting(
        1.0, "For add-lambda: what is added to each count.", label="Lambda", low=1e-6, high=100, more=True
    )
    order: int | None = setting(
        None,
        "The n of each class's n-gram model. Auto is 1 for words (naive Bayes), and 4 for characters.",
        low=1,
        high=8,
        more=True,
    )
    passage: int | None = setting(
        None,
        "Cut documents into passages of about this many words. 0 never cuts, and auto cuts long documents "
        "into passages of 100.",
        label="Passage length",
        low=0,
        high=100_000,
        more=True,
    )
    l2: float = setting(
        0.01,
        "How hard maxent's weights are pulled towards zero.",
        label="L2 strength",
        low=1e-4,
        high=100,
        log=True,
        more=True,
    )
    target: str | None = setting(
        None, "Tell this label from all the rest. Auto tells every label from every other.", more=True
    )
    column: str | None = setting(
        None, "The column of a table that holds the text, by name or number.", label="Text column", more=True
    )
    label_column: str | None = setting(
        None, "The column of a table that holds the labels, by name or number.", more=True
    )
    format: FormatName = setting("auto", "The files' format, if the guess is wrong.", more=True)  # noqa: RUF009

    @property
    def ngram_order(self) -> int:
        return self.order or _USUAL_ORDERS[self.tokens]

    @property
    def smoother_settings(self) -> dict[str, float]:
        return {"lambda_": self.lambda_} if self.smoother == "add-lambda" else {}
