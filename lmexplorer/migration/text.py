"""Corpora, texts and vocabularies of format version 1."""

from lmexplorer.core.store import Record


def upgrade_corpus(corpus: Record) -> Record:
    return corpus


def upgrade_text(text: Record) -> Record:
    return text


def upgrade_vocabulary(vocabulary: Record) -> Record:
    return vocabulary
