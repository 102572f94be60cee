"""What can be scored, as a model reads it, and where its documents begin."""

from collections.abc import Sequence

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text.part_ids import PartIds
from lmexplorer.text.splits import Part
from lmexplorer.text.text import Document, Text, sentence_bounds
from lmexplorer.text.tokenize import tokenize_with
from lmexplorer.text.vocabulary import Vocabulary

Scorable = str | Sequence[str] | Text | Part | Ints
"""A string, a string for each document, a text, a part of any corpus, or an array of the model's own ids."""
_EXPECTED = "a string, a list of strings, or a part of a corpus such as corpus.dev"


def read_as_model(text: Scorable, vocabulary: Vocabulary, monitor: Monitor = SILENT) -> Ints:
    """The ids of a text. Unless bare ids were given, they are `PartIds` of a part in the model's tokens."""
    if hasattr(text, "to_numpy") and not hasattr(text, "columns"):  # a column of a data frame
        text = text.to_numpy()
    require_type("The text", text, str | list | tuple | Text | Part | np.ndarray, _EXPECTED)
    tokenizer = vocabulary.tokenizer
    if isinstance(text, np.ndarray):
        if text.dtype.kind not in "iu":
            return read_as_model(text.tolist(), vocabulary, monitor)
        if not len(text):
            raise UserError(
                "There is nothing to score. A corpus has a dev or test part only if it is given a share or "
                "a file for it, such as dev=0.1."
            )
        if not isinstance(text, PartIds) or text.part is None:
            if text.ndim != 1 or text.min() < 0 or text.max() >= len(vocabulary):
                raise UserError("An array to be scored must be one row of ids of the model's vocabulary.")
            return text
        if text.vocabulary is vocabulary:
            return text
        text = text.part
    if not isinstance(text, Text | Part):
        strings = [text] if isinstance(text, str) else text
        for string in strings:
            require_type("Each text", string, str, "a string")
        documents = [Document("", string) for string in strings or [""]]
        text = tokenize_with(documents, tokenizer, monitor)
    part = Part.whole(text) if isinstance(text, Text) else text
    if not len(part):
        raise UserError("There is nothing to score: the text has no words.")
    part = part.read_as(tokenizer, monitor)
    return PartIds.of(vocabulary.encode(part), part, vocabulary)


def document_starts(ids: Ints) -> Ints:
    """Where each document that has any tokens begins. Bare ids are one document."""
    part = ids.part if isinstance(ids, PartIds) else None
    # The figures that were saved with a rebuilt text were measured on it as a whole.
    if part is None or part.written.rebuilt or len(part.written.document_starts) == 1:
        return np.zeros(1, np.int64)
    starts = np.unique(sentence_bounds(ids)[part.written.document_starts])
    return starts[starts < max(len(ids), 1)]
