"""Small subword corpora and tokenizers for tests."""

import json

import numpy as np

from lmexplorer.core.settings import Settings
from lmexplorer.models.base import Model
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Reading
from lmexplorer.text.tokenize import tokenize
from lmexplorer.text.tokenizers.pretrained import PretrainedTokenizer
from lmexplorer.text.vocabulary import Vocabulary

_MERGES = ["a t", "Ġ c", "Ġc at", "h e", "Ġ t", "Ġt he", "Ġ s", "Ġs at", "T he", "' s", "Ċ Ċ", "Ã ©"]


def subword_corpus(string, **reading):
    return Corpus.build("pieces", tokenize(string, Reading("subwords", sentences="lines", **reading)))


def byte_level_tokenizer(folder):
    """Writes a tokenizer.json in GPT-2's form, with all 256 bytes, a few merges and one special token."""
    letters = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x144)]
    tokens = [*map(chr, letters), *(merge.replace(" ", "") for merge in _MERGES), "<|endoftext|>"]
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    definition = {
        "version": "1.0",
        "added_tokens": [{"id": len(tokens) - 1, "content": tokens[-1], "special": True, **flags}],
        "pre_tokenizer": byte_level,
        "decoder": byte_level,
        "model": {"type": "BPE", "vocab": {token: i for i, token in enumerate(tokens)}, "merges": _MERGES},
    }
    (folder / "tokenizer.json").write_text(json.dumps(definition))
    return PretrainedTokenizer.from_file(folder / "tokenizer.json")


class FixedPieces(Model):
    """A model on `byte_level_tokenizer` that gives these probabilities after any context."""

    name, title, settings_type = "fixed-pieces", "Fixed pieces", Settings

    def __init__(self, folder, probabilities):
        self.vocabulary, self.settings = Vocabulary.of_pretrained(byte_level_tokenizer(folder)), Settings()
        self.p = np.zeros(len(self.vocabulary))
        self.p[self.vocabulary.ids(probabilities)] = list(probabilities.values())

    def distribution(self, context):
        return self.p

    def state(self):
        raise NotImplementedError

    @classmethod
    def restore(cls, vocabulary, settings, state):
        raise NotImplementedError
