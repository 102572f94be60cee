"""What every language model does, and what a model that can be trained does besides."""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, ClassVar, Generic, Literal, Self, TypeVar

import numpy as np

from lmexplorer.core import store
from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError, require_count, require_type
from lmexplorer.core.files import PathLike, require_path
from lmexplorer.core.monitor import SILENT, Monitor, NoticeList
from lmexplorer.core.settings import Settings
from lmexplorer.core.store import Record
from lmexplorer.models import inputs
from lmexplorer.models.explaining.working import Working
from lmexplorer.models.likeliest import likeliest
from lmexplorer.models.ngram.arpa_format import is_arpa_name
from lmexplorer.models.sampling import Sampling, sample
from lmexplorer.models.scoring.documents import Scorable, document_starts, read_as_model
from lmexplorer.models.scoring.score import Score
from lmexplorer.models.training_record import Estimate, Training
from lmexplorer.models.whole_words.next_words import NextWords, likeliest_words
from lmexplorer.models.whole_words.word_starts import word_start_log_probs
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.splits import Part
from lmexplorer.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from lmexplorer.api.texts import OneText
    from lmexplorer.figures.spec import Table
    from lmexplorer.models.explaining.explanation import Explanation

S = TypeVar("S", bound=Settings)


class Model(ABC, Generic[S]):
    """A distribution over the next token, with settings of type S.

    A text is an array of vocabulary ids with `END` after each sentence. A context is the beginning of a
    text, so it starts a sentence and may hold earlier ones. For every position i,
    `log_probs(ids)[i] == log2(distribution(ids[:i])[ids[i]])`.

    What else a model can do is in `capabilities.py`. A trained model never changes,
    and may be pickled to a worker; its arrays may be read-only.
    """

    name: ClassVar[str]
    """As on the command line."""
    title: ClassVar[str]
    summary: ClassVar[str]
    """One sentence for the add-model form."""
    settings_type: type[S]
    normalised: bool = True
    """False for a model that gives scores, which get no perplexity."""
    has_whole_vocabulary: ClassVar[bool] = True
    """False for one that lists so few words that any text is nearly all <unk>, and looks easy."""
    resumable: ClassVar[bool] = False
    """Whether training can go on from this model, through `TrainableModel.fit_from`."""

    vocabulary: Vocabulary
    settings: S
    training: Training = Training()
    own_name: str = ""
    """Such as "GPT-2". Most models have none, and are labelled by their kind and settings."""
    members: tuple["Model", ...] = ()
    """The models that this one combines, if it is a mixture."""

    @abstractmethod
    def distribution(self, context: Ints) -> Floats:
        """P(w | context) for every id w, as float64; zero outside `vocabulary.predicted`."""

    def distributions_after(self, context: Ints, continuations: Sequence[Ints]) -> Sequence[Floats]:
        """`distribution` after each of several ways to go on. A slow model reads them all in one pass."""
        return [self.distribution(np.concatenate([context, ids])) for ids in continuations]

    def log_probs(self, ids: Ints) -> Floats:
        """log₂ P of every token of a text. Positions outside `vocabulary.scored` may hold anything.

        This makes a whole distribution for each token, so most models override it with something faster.
        """
        with np.errstate(divide="ignore"):
            return np.log2([self.distribution(ids[:position])[word] for position, word in enumerate(ids)])

    def document_log_probs(self, ids: Ints, starts: Ints, monitor: Monitor = SILENT) -> Floats:
        """`log_probs` of documents that begin at `starts`, with nothing carried from one to the next.

        A model with no window can override this to score many short documents side by side.
        """
        if self.window is not None or len(starts) == 1:
            return self.log_probs(ids)
        found = []
        for start, document in zip(starts.tolist(), np.split(ids, starts[1:]), strict=True):
            monitor.progress(start / len(ids), f"Scoring with {self.title}")
            found.append(self.log_probs(document))
        return np.concatenate(found)

    def score_with_word_starts(
        self, text: Scorable, monitor: Monitor = SILENT
    ) -> tuple[Score, Floats | None]:
        """`score` and, for a subword model, log₂ P that each token begins a word. See `word_starts.py`.

        This makes a whole distribution for each word, so a large model overrides it with a single pass.
        """
        if not self.vocabulary.tokenizer.in_pieces:
            return self.score(text, monitor), None
        score, stage = self.score(text, monitor.part(0, 0.5)), monitor.part(0.5, 1)
        return score, word_start_log_probs(self.distribution, self.vocabulary, score.detail.ids, stage)

    def working(self, context: Ints, word: int) -> Working:
        """How P(word | context) comes about. Unless a model overrides this, it is just the number."""
        return Working.stated(self.vocabulary.words[word], float(self.distribution(context)[word]))

    @abstractmethod
    def state(self) -> Record:
        """What was learned, for saving."""

    @classmethod
    @abstractmethod
    def restore(cls, vocabulary: Vocabulary, settings: S, state: Record) -> Self:
        """The inverse of `state`."""

    @property
    def window(self) -> int | None:
        """How many tokens of the current sentence the model looks back; None if it has no such limit."""
        return None

    @property
    def is_pretrained(self) -> bool:
        """Whether others trained it, or a member of it, on a text that cannot be checked."""
        return any(member.is_pretrained for member in self.members)

    @property
    def is_available(self) -> bool:
        """False if it needs pretrained weights that are not on this computer."""
        return all(member.is_available for member in self.members)

    def describe(self) -> str:
        """For captions: what it would take to make this model again."""
        if self.training.stopped:
            return f"{self.settings.describe()}; stopped before training finished"
        return self.settings.describe()

    def __repr__(self) -> str:
        settings = textwrap.shorten(self.describe(), 100, placeholder="…")
        return f"<{self.title}: {settings}>" if settings else f"<{self.title}>"

    def require_probabilities(self) -> None:
        if not self.normalised:
            raise UserError(f"{self.title} gives scores, not probabilities, so it has no perplexity.")

    def score(self, text: Scorable, monitor: Monitor = SILENT) -> Score:
        """Score a string, a list of them, or a part of any corpus, such as `corpus.dev`.

        The model reads it in its own tokens, and each string or document from a fresh state.
        """
        self.require_probabilities()
        ids = read_as_model(text, self.vocabulary, monitor.part(0, 0.1))
        log_probs = self.document_log_probs(ids, document_starts(ids), monitor.part(0.1, 1))
        return Score.of(log_probs, ids, self.vocabulary, self.window)

    def evaluate(self, path: PathLike, monitor: Monitor = SILENT, **options: object) -> Score:
        """Score a file or folder, read as the model reads. Options: `encoding`, `format`, `column`."""
        self.require_probabilities()
        text = inputs.text_of_file(path, self.vocabulary, options, monitor)
        score = self.score(text)
        if self.training.overlaps(Part.whole(text)):
            monitor.notice("The model was trained on some of this text, so these figures flatter it.")
        if score.zero:
            monitor.notice(f"The perplexity is infinite because “{score.zero}” has no probability.")
        return score

    def surprisal(
        self,
        text: "OneText",
        per: Literal["word", "sentence"] = "word",
        *,
        monitor: Monitor = SILENT,
        **options: object,
    ) -> "Table":
        """A table with the bits of every word or sentence. See `lmexplorer.surprisal`."""
        from lmexplorer.api.sentences import surprisal

        return surprisal(self, text, per, monitor=monitor, **options)

    def predict(
        self, context: str = "", top: int = 10, *, words: bool = False, monitor: Monitor = SILENT
    ) -> list[tuple[str, float]]:
        """The likeliest tokens after the start of a sentence; `top=0` lists them all.

        With `words`, a model of subwords or characters lists whole words.
        """
        require_count("top", top)
        if not self.normalised:
            monitor.notice(f"{self.title} gives scores, not probabilities: they do not sum to 1.")
        ids = self.vocabulary.ids(inputs.context_tokens(context, self.vocabulary, monitor))
        if words and not self.vocabulary.tokenizer.whole_words:
            return likeliest_words(self, context, top)
        p = self.distribution(ids)
        best = likeliest(p, top or len(p))
        if p[best[-1]] == 0:  # symbols that are never predicted may be among these
            best = likeliest(p, top or len(p), np.flatnonzero(self.vocabulary.predicted))
        return list(zip(self.vocabulary.decode(best.tolist()), p[best].tolist(), strict=True))

    def explain(
        self, context: str, word: str, *, piece: bool = False, monitor: Monitor = SILENT
    ) -> "Explanation":
        """The working of P(word | context). The context starts a sentence.

        A subword model multiplies out the word's pieces. With `piece`, or a name like "▁un", it is a piece.
        """
        from lmexplorer.models.explaining.explanation import (
            Explanation,  # late, since most commands do without it
        )

        notes = NoticeList(monitor)
        ids = self.vocabulary.ids(inputs.context_tokens(context, self.vocabulary, notes))
        require_type("word", word, str, "a string")
        if piece or not inputs.is_word_of_pieces(word, self.vocabulary):
            working = self.working(ids, inputs.word_id(word, self.vocabulary, notes))
        else:
            working = NextWords(self, context).working(self.vocabulary.tokenizer.normalise(word.strip()))
        return Explanation(replace(working, notes=(*working.notes, *notes.notices)))

    def generate(self, context: str = "", *, monitor: Monitor = SILENT, **options: object) -> list[str]:
        """Sampled sentences that start with the context.

        Options: `sentences` (5), `seed`, `temperature`, `top_k` and `top_p`.
        """
        sampling, vocabulary = Sampling.parse(options), self.vocabulary
        start = inputs.context_tokens(context, vocabulary, monitor)
        sentences = sample(self, vocabulary.ids(start), sampling, monitor)
        return [vocabulary.tokenizer.join(start + vocabulary.decode(ids)) for ids in sentences]

    def record(self) -> Record:
        """The whole model but for its vocabulary, which a project or a mixture saves once for all."""
        return {
            "name": self.name,
            "settings": self.settings.values(),
            "training": asdict(self.training),
            "state": self.state(),
        }

    def save(self, path: PathLike, monitor: Monitor = SILENT) -> None:
        """In our own format, or as ARPA if the name ends in .arpa or .lm, perhaps with .gz, .bz2 or .xz."""
        if is_arpa_name(require_path("path", path)):
            self.save_arpa(path, monitor)
        else:
            store.write(path, "model", self._file_record())

    def save_arpa(self, path: PathLike, monitor: Monitor = SILENT) -> None:
        """As an ARPA file under any name. Only n-gram models can be."""
        raise UserError(f"{self.title} has no back-off form, so it cannot be written as an ARPA file.")

    def file_size(self) -> int:
        return store.size(self._file_record())

    def _file_record(self) -> Record:
        return {"vocabulary": self.vocabulary.state(), "model": self.record()}


class TrainableModel(Model[S]):
    """A model that can be learned from a corpus. One that is read from an ARPA file is only a `Model`."""

    takes_members: ClassVar[bool] = False
    """Whether `fit_from` combines other models, as a mixture does."""

    @classmethod
    @abstractmethod
    def fit(cls, corpus: Corpus, settings: S, monitor: Monitor) -> Self:
        """Train. A slow model publishes `CurvePoint`s, and its best checkpoint so far as a `Model`."""

    @classmethod
    def fit_from(cls, sources: Sequence[Model], corpus: Corpus, settings: S, monitor: Monitor) -> Self:
        """Train on top of other models: the members of a mixture, or a checkpoint to go on from."""
        raise UserError(f"{cls.title} cannot be built from other models.")

    @classmethod
    def estimate(cls, corpus: Corpus, settings: S) -> Estimate:
        """The cost of training, from the sizes alone. A slow or large model overrides this."""
        return Estimate(seconds=0, memory=0)

    def measured_on_whole_dev(self, corpus: Corpus, monitor: Monitor) -> Self:
        """This checkpoint, with anything redone that it took from a sample of the dev text to save time."""
        return self
