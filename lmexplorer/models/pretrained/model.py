"""A pretrained transformer as one of our models.

It reads a text as one run of tokens after its start token, so the `END`s between sentences are dropped.
Our id of a token is its own plus `FIRST_ID`. A text longer than its context is read in windows that overlap
by half.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings
from lmexplorer.core.store import Record
from lmexplorer.models.capabilities import HasEmbeddings, HasInfluence
from lmexplorer.models.explaining.working import Working
from lmexplorer.models.neural.explain import softmax_steps
from lmexplorer.models.neural.layers import BLANK
from lmexplorer.models.neural.windows import Windows
from lmexplorer.models.pretrained import weight_cache
from lmexplorer.models.pretrained.long_texts import score_documents
from lmexplorer.models.pretrained.reference import Reference
from lmexplorer.models.scoring.documents import Scorable, document_starts, read_as_model
from lmexplorer.models.scoring.score import Score
from lmexplorer.models.scoring.seen_text import MAY_HAVE_SEEN
from lmexplorer.models.transformer.network import Network
from lmexplorer.models.transformer.recent_contexts import RecentContexts
from lmexplorer.models.transformer.scoring import SequenceScore, score_sequences
from lmexplorer.models.transformer.traced import TracedModel
from lmexplorer.models.whole_words.piece_kinds import PieceKinds
from lmexplorer.models.whole_words.word_starts import word_boundaries, word_starts
from lmexplorer.text.text import END
from lmexplorer.text.tokenizers.pretrained import FIRST_ID
from lmexplorer.text.vocabulary import Vocabulary


@lru_cache(maxsize=3)
def _opened(reference: Reference) -> RecentContexts:
    """Kept by the process, because a worker is sent the model anew with each job."""
    if not reference.find(SILENT):
        raise reference.missing()
    weights = weight_cache.map_weights(reference.checksum, reference.shapes)
    return RecentContexts(Network(reference.architecture, weights), kept=3)


def close_networks() -> None:
    """Let go of the weights and the remembered contexts. A model that is used again opens its own."""
    _opened.cache_clear()


class PretrainedModel(TracedModel[Settings], HasEmbeddings[Settings], HasInfluence[Settings]):
    name = "pretrained"
    title = "Pretrained transformer"
    summary = "A transformer that others trained on a very large text, such as GPT-2."
    settings_type = Settings

    def __init__(self, vocabulary: Vocabulary, reference: Reference) -> None:
        self.vocabulary, self.settings, self.reference = vocabulary, Settings(), reference
        self.own_name = reference.title
        self.windows = Windows(reference.architecture.context, overlap=reference.architecture.context // 2)

    @property
    def is_pretrained(self) -> bool:
        return True

    @property
    def is_available(self) -> bool:
        return self.reference.is_cached

    @property
    def network(self) -> Network:
        return _opened(self.reference).network

    @property
    def embeddings(self) -> Floats:
        return self.network.weights["embeddings by id"]

    def describe(self) -> str:
        name, revision, checksum = self.reference.name, self.reference.revision, self.reference.checksum
        version = f"revision {revision[:7]}" if revision else f"checksum {checksum[:7]}"
        return f"{name}, {version}; {MAY_HAVE_SEEN}"

    def _tokens(self, ids: Ints) -> Ints:
        """The start token and then the text, in the network's own ids."""
        ids = np.asarray(ids, np.int64)
        return np.concatenate([[self.reference.start_token], ids[ids >= FIRST_ID] - FIRST_ID])

    def _window_start(self, tokens: int) -> int:
        """Where the window begins that predicts the token after so many."""
        return self.windows.span(self.windows.number_at(tokens)).start

    def network_inputs(self, context: Ints) -> Ints:
        tokens = self._tokens(context)
        return tokens[self._window_start(len(tokens)) :]

    def last_inputs(self, context: Ints) -> Ints:
        return self.network_inputs(context) + FIRST_ID

    def _output(self, context: Ints) -> Floats:
        return _opened(self.reference).outputs(self.network_inputs(context))[-1]

    def distribution(self, context: Ints) -> Floats:
        return self.distributions_from(self._output(context)[None])[0]

    def distributions_after(self, context: Ints, continuations: Sequence[Ints]) -> Sequence[Floats]:
        tokens = self._tokens(context)
        start = self._window_start(len(tokens))
        outputs = np.empty((len(continuations), self.reference.architecture.width), np.float32)
        in_window = {}
        for number, ids in enumerate(continuations):
            added = self._tokens(ids)[1:]
            if len(added) and self._window_start(len(tokens) + len(added)) == start:
                in_window[number] = added
            else:
                outputs[number] = self._output(np.concatenate([context, ids]))
        if in_window:
            numbers = sorted(in_window, key=lambda number: in_window[number].tolist())
            found = _opened(self.reference).outputs_after(tokens[start:], [in_window[n] for n in numbers])
            outputs[numbers] = [each[-1] for each in found]
        return list(self.distributions_from(outputs))

    def distributions_from(self, states: Floats) -> Floats:
        logits = states @ self.network.output_embeddings.T
        p = np.zeros((len(states), len(self.vocabulary)))
        np.exp(logits - logits.max(axis=1, keepdims=True), out=p[:, FIRST_ID:], dtype=np.float64)
        p /= p.sum(axis=1, keepdims=True)
        return p

    def working(self, context: Ints, word: int) -> Working:
        name, hidden = self.vocabulary.words[word], self._output(context)
        if word < FIRST_ID:
            return Working.never(name)
        vectors = self.network.output_embeddings
        steps = softmax_steps(
            hidden, vectors, None, word - FIRST_ID, name, "h", f"all {len(vectors):,} tokens"
        )
        note = f"The network sums up the context as h, a vector of {len(hidden)} numbers."
        return Working(steps, notes=(note,))

    def log_probs(self, ids: Ints) -> Floats:
        return self.document_log_probs(ids, np.zeros(1, np.int64))

    def document_log_probs(self, ids: Ints, starts: Ints, monitor: Monitor = SILENT) -> Floats:
        return self._by_position(ids, self._scores(ids, starts, None, monitor))

    def score_with_word_starts(self, text: Scorable, monitor: Monitor = SILENT) -> tuple[Score, Floats]:
        ids = read_as_model(text, self.vocabulary, monitor.part(0, 0))
        starts = document_starts(ids)
        scores = self._scores(ids, starts, word_starts(self.vocabulary)[FIRST_ID:], monitor)
        log_probs = self._by_position(ids, scores)
        return Score.of(log_probs, ids, self.vocabulary), self._word_starts(
            np.asarray(ids), starts, scores, log_probs
        )

    def _word_starts(self, ids: Ints, starts: Ints, scores: list[SequenceScore], log_probs: Floats) -> Floats:
        masses = []
        for document, score in zip(np.split(ids, starts[1:]), scores, strict=True):
            assert score.subset_log_probs is not None
            is_token = document >= FIRST_ID
            masses.append(score.subset_log_probs[np.cumsum(is_token) - is_token])
        found, (spaced, unspaced) = np.concatenate(masses), word_boundaries(self.vocabulary, ids)
        log_mass = np.where(spaced, found, 0)
        # Within a document, the mass of the pieces with no space is taken as what the word starts leave.
        rest = np.maximum(1 - np.exp2(found[unspaced]), np.exp2(log_probs[unspaced]))
        log_mass[unspaced] = np.log2(rest)
        opening = self.distribution(ids[:0]).sum(where=~PieceKinds.of(self.vocabulary).is_spaced)
        log_mass[starts[unspaced[starts]]] = math.log2(opening)
        return log_mass

    def _scores(self, ids: Ints, starts: Ints, subset: Bools | None, monitor: Monitor) -> list[SequenceScore]:
        documents = [self._tokens(document) for document in np.split(np.asarray(ids), starts[1:])]
        return score_documents(self.network, self.windows, documents, subset, monitor)

    @staticmethod
    def _by_position(ids: Ints, scores: list[SequenceScore]) -> Floats:
        log_probs = np.full(len(ids), -np.inf)
        log_probs[ids >= FIRST_ID] = np.concatenate([score.log_probs for score in scores])
        log_probs[ids == END] = 0
        return log_probs

    def log_probs_without(self, context: Ints, word: int, last: int) -> Floats:
        tokens = self._tokens(context)
        start = self._window_start(len(tokens))
        # Each position of the context as a place among the inputs. Blanking an `END` changes nothing.
        is_token = np.asarray(context) >= FIRST_ID
        places = (np.cumsum(is_token) - start)[max(len(context) - last, 0) :]
        is_token = is_token[len(context) - len(places) :][places >= 0]
        places = places[places >= 0]
        if word < FIRST_ID:
            return np.full(len(places), -np.inf)
        sequences = np.tile(np.append(tokens[start:], word - FIRST_ID), (len(places), 1))
        sequences[is_token, places[is_token]] = BLANK
        scores = score_sequences(self.network, list(sequences), [sequences.shape[1] - 1] * len(places))
        return np.array([score.log_probs[0] for score in scores])

    def state(self) -> Record:
        return self.reference.state()

    @classmethod
    def restore(cls, vocabulary: Vocabulary, settings: Settings, state: Record) -> Self:
        reference = Reference.restore(state)
        if len(vocabulary) != FIRST_ID + reference.vocabulary_size:
            raise ValueError("the model does not fit its vocabulary")
        reference.find(SILENT)
        return cls(vocabulary, reference)
