"""Abbreviated entry: "I ha reac saf" to "I have reached safely", by a beam search over the whole line."""

from collections.abc import Iterator

import numpy as np

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import Model
from lmexplorer.models.likeliest import likeliest
from lmexplorer.text.typed import typed_spans
from lmexplorer.topics.decoding import SearchPath, beam_search
from lmexplorer.topics.keyboard.suggester import Suggester

_WIDTH, _CHOICES = 8, 12
_WHOLE = 0.5
"""The chance that a word is typed in full. Otherwise it is as likely to stop after any of its letters."""
_FLOOR = 1e-12
"""For a word that has no probability, so that no line is left without a reading."""


def expand(model: Model, learned: list[str], before: str, line: str, monitor: Monitor = SILENT) -> str:
    """The likeliest reading of `line`, each of whose words may be cut short. `before` is its context."""
    suggester = Suggester(model, learned)
    words = [span for span in typed_spans(line, suggester.context.tokenizer) if span.token[0].isalnum()]
    edges = [0, *(span.stop for span in words)]

    def extend(beam: list[SearchPath]) -> Iterator[SearchPath]:
        at = beam[0].position
        monitor.progress(at / len(words), "Expanding")
        start, stop, token = words[at]
        gap, typed = line[edges[at] : start], line[start:stop]
        for path in beam:
            suggester.move(before + "".join(path.labels) + gap + typed)
            forecast, lexicon = suggester.forecast(), suggester.predictor.lexicon
            # A number, or a character of a script without spaces, is never short for anything.
            among = (
                lexicon.starting(token)
                if suggester.context.prefix and token[0].isalpha()
                else lexicon.ids([])
            )
            among = among[(among < suggester.predictor.known) | (forecast.p[among] > 0)]
            whole = [word for word in among.tolist() if forecast.words[word] == token]
            for word in dict.fromkeys([*whole, *likeliest(forecast.p, _CHOICES, among).tolist()]):
                full = forecast.words[word]
                channel = _WHOLE if full == token else (1 - _WHOLE) / max(len(full) - 1, 1)
                spelt = typed if full == token != typed else suggester.spell(full)
                yield path.then(gap + spelt, np.log2(channel * max(forecast.p[word], _FLOOR)))
            if not len(among):
                yield path.then(gap + typed, np.log2(_FLOOR))

    return "".join(beam_search(len(words), extend, _WIDTH)[0].labels) + line[edges[-1] :]
