"""From strings to a text: first the sentences are found, then their tokens."""

from collections.abc import Sequence

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text.options import Reading
from lmexplorer.text.sentences.documents import find_sentences
from lmexplorer.text.text import Document, Text
from lmexplorer.text.tokenizers import tokenizer_for


def tokenize(string: str, reading: Reading, monitor: Monitor = SILENT) -> Text:
    return tokenize_documents([Document("", string)], reading, monitor)


def tokenize_documents(documents: Sequence[Document], reading: Reading, monitor: Monitor = SILENT) -> Text:
    tokenizer = tokenizer_for(reading)
    written, chunks = find_sentences(
        documents, tokenizer.finds_sentences, tokenizer.pretokenised, monitor.part(0, 0.5)
    )
    return Text.of(written, tokenizer, monitor.part(0.5, 1), chunks)
