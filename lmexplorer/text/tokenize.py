"""From strings to a text: first its language is found, then its sentences, then their tokens."""

from collections.abc import Sequence

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text.find_language import find_language
from lmexplorer.text.options import Reading
from lmexplorer.text.sentences.documents import find_sentences
from lmexplorer.text.sentences.rules import rules_of
from lmexplorer.text.text import Document, Text
from lmexplorer.text.tokenizers import tokenizer_for
from lmexplorer.text.tokenizers.base import Tokenizer


def tokenize(string: str, reading: Reading, monitor: Monitor = SILENT) -> Text:
    return tokenize_documents([Document("", string)], reading, monitor)


def tokenize_documents(documents: Sequence[Document], reading: Reading, monitor: Monitor = SILENT) -> Text:
    tokenizer = tokenizer_for(reading)
    if reading.language is None and not tokenizer.pretokenised:
        language = find_language([document.text for document in documents])
        tokenizer = tokenizer_for(reading.replace(language=language))
    return tokenize_with(documents, tokenizer, monitor)


def tokenize_with(documents: Sequence[Document], tokenizer: Tokenizer, monitor: Monitor = SILENT) -> Text:
    """By a tokenizer that may have learned something, and in its language."""
    rules = rules_of(tokenizer.language) if tokenizer.finds_sentences else None
    written, chunks = find_sentences(documents, rules, tokenizer.pretokenised, monitor.part(0, 0.5))
    return Text.of(written, tokenizer, monitor.part(0.5, 1), chunks)
