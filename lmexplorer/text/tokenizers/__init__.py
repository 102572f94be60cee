"""Every kind of tokenizer by name. No code outside this package asks which kind it has."""

import pkgutil

from lmexplorer.core.store import Record
from lmexplorer.text.options import SOURCE_OPTIONS, Reading
from lmexplorer.text.tokenizers.base import Tokenizer

# Named rather than imported, so that no kind waits for another's libraries.
KINDS = {
    "words": "lmexplorer.text.tokenizers.words:WordTokenizer",
    "characters": "lmexplorer.text.tokenizers.characters:CharacterTokenizer",
    "subwords": "lmexplorer.text.tokenizers.subwords:SubwordTokenizer",
    "pretrained": "lmexplorer.text.tokenizers.pretrained:PretrainedTokenizer",
    "spaces": "lmexplorer.text.tokenizers.spaces:SpaceTokenizer",
    "kenlm": "lmexplorer.text.tokenizers.kenlm:KenlmTokenizer",
}


def tokenizer_for(reading: Reading) -> Tokenizer:
    """The tokenizer that the reading options ask for, before it has learned anything."""
    return _kind(reading.tokens)(reading)


def restore_tokenizer(record: Record, reading: Reading) -> Tokenizer:
    """The inverse of `Tokenizer.record`."""
    return _kind(record["name"]).restore(reading, record["state"])


def _kind(name: str) -> type[Tokenizer]:
    kind: type[Tokenizer] = pkgutil.resolve_name(KINDS[name])
    return kind


def word_tokenizer(tokenizer: Tokenizer) -> Tokenizer:
    """The tokenizer itself if its tokens are whole words, and otherwise one whose tokens are."""
    return tokenizer if tokenizer.whole_words else tokenizer_for(tokenizer.reading.replace(tokens="words"))


def reading_again(tokenizer: Tokenizer, wanted: Reading) -> Reading:
    """The options for cutting a tokenizer's sentences anew, into the tokens and case that are `wanted`."""
    own = tokenizer.reading
    sentences = own.sentences
    if tokenizer.pretokenised and wanted.tokens != own.tokens:
        sentences = "lines"  # a model of text that was read a line to a sentence reads other text so too
    kept = {name: getattr(own, name) for name in SOURCE_OPTIONS}
    return wanted.replace(**kept, sentences=sentences, language=wanted.language or own.language)
