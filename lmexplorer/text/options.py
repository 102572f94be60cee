"""The choices that turn files into tokens, and tokens into a corpus."""

from dataclasses import dataclass
from typing import Literal

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting
from lmexplorer.text.languages import language_code
from lmexplorer.text.readers.formats import FormatName

SOURCE_OPTIONS = ("encoding", "column", "label_column", "categories", "format")
"""The reading options that chose the text from its files, which reading it another way leaves as they are."""


@dataclass(frozen=True)
class Reading(Settings):
    """How text becomes sentences of tokens."""

    tokens: Literal["words", "subwords", "characters", "spaces"] = setting(
        "words",
        "What counts as a token. “subwords” are pieces of words, learned by byte-pair encoding. "
        "“spaces” is for text that is already tokenised: it splits on white "
        "space only, keeps case and takes a line as a sentence.",
    )
    case: Literal["fold", "keep"] = setting("fold", "Fold capitals to small letters, or keep them.")
    sentences: Literal["auto", "lines"] = setting(
        "auto", "Find where sentences end, or take each line as a sentence."
    )
    merges: int = setting(
        2000,
        "For subwords: how many times the commonest pair of pieces is joined into one.",
        low=0,
        high=100_000,
        log=True,
        more=True,
    )
    encoding: str | None = setting(None, "The files' encoding, such as utf-8 or cp1252.", more=True)
    column: str | None = setting(
        None,
        "The column of a table that holds the text, by name or number. Auto is the one with most words.",
        more=True,
    )
    label_column: str | None = setting(
        None, "The column of a table that holds each row's category, by name or number.", more=True
    )
    categories: tuple[str, ...] = setting((), "Read only the documents of these categories.", more=True)
    format: FormatName = setting(  # noqa: RUF009 (its choices are strings)
        "auto", "The files' format, if the guess is wrong. “plain” reads all that a file holds, as text."
    )
    language: str | None = setting(
        None,
        "Whose rules find sentence ends, elisions and small letters: a code or a name, such as de or German. "
        "Auto finds it from the text.",
    )

    def check(self) -> None:
        if self.language:
            object.__setattr__(self, "language", language_code(self.language))

    def for_other_files(self) -> "Reading":
        """The same tokens, sentences and language, without what was particular to the training files."""
        return Reading(self.tokens, self.case, self.sentences, self.merges, language=self.language)


@dataclass(frozen=True)
class Conventions(Settings):
    """The points on which textbooks differ."""

    conventions: Literal["kenlm", "textbook", "nltk"] = setting(
        "kenlm",
        "Which symbols belong to the vocabulary. kenlm: </s> and <unk>. textbook: <s> and </s>, both "
        "counted as tokens. nltk: all three.",
    )
    start: bool = setting(True, "Put <s> before each sentence.", label="Start symbol", more=True)
    end: bool = setting(True, "Predict </s> after each sentence.", label="End symbol", more=True)


@dataclass(frozen=True)
class Split(Settings):
    """How a text is divided, and which of its words are kept."""

    dev: float = setting(0.0, "The share of the text kept for tuning.", label="Dev share", low=0, high=0.5)
    test: float = setting(
        0.0, "The share of the text kept for the final score.", label="Test share", low=0, high=0.5
    )
    min_count: int | None = setting(
        None,
        "Words seen less often in training become <unk>. Auto is 2, or 1 under 10,000 tokens.",
        label="Minimum count",
        low=1,
        high=1_000_000,
    )
    seed: int = setting(0, "Picks which runs of sentences are held out.", low=0, high=2**31 - 1, more=True)

    def check(self) -> None:
        if self.dev + self.test > 0.9:
            raise UserError("The dev and test shares must leave at least a tenth of the text for training.")
