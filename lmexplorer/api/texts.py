"""The texts that a script gives to be scored, each as a model reads it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError, string_list
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.base import Model
from lmexplorer.models.inputs import text_of_file
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.part_ids import PartIds
from lmexplorer.text.splits import Part
from lmexplorer.text.text import Document
from lmexplorer.text.tokenize import tokenize_with
from lmexplorer.text.vocabulary import Vocabulary
from lmexplorer.topics.perplexity.texts import NamedText

OneText = str | Iterable[str] | os.PathLike[str] | Corpus | Ints
"""Strings, the `Path` of a file or folder, a part such as `corpus.test`, or a corpus for its dev part."""
Texts = OneText | Mapping[str, OneText] | Sequence[os.PathLike[str]]


@dataclass(eq=False)
class GivenText:
    label: str
    content: list[str] | os.PathLike[str] | Part
    options: Mapping[str, object]
    """How to read it, if it is a file."""
    training: Part | None = None
    """The training part of its corpus, if that was given."""
    _readings: list[tuple[Vocabulary, Part]] = field(default_factory=list)

    def read_by(self, model: Model, monitor: Monitor) -> NamedText:
        """A file is read once for all the models that read in the same way."""
        vocabulary = model.vocabulary
        for other, part in self._readings:
            if other.reading == vocabulary.reading:
                return NamedText(self.label, part.read_as(vocabulary.tokenizer))
        if isinstance(self.content, Part):
            part = self.content
        elif isinstance(self.content, list):
            documents = [Document("", string) for string in self.content]
            part = Part.whole(tokenize_with(documents, vocabulary.tokenizer, monitor))
        else:
            part = Part.whole(text_of_file(self.content, vocabulary, self.options, monitor))
        if not len(part):
            raise UserError(f"{self.label} is empty: it has no words.")
        part = part.read_as(vocabulary.tokenizer)
        self._readings.append((vocabulary, part))
        return NamedText(self.label, part)


def given_text(text: OneText, options: Mapping[str, object], label: str = "") -> GivenText:
    if isinstance(text, os.PathLike):
        return GivenText(label or Path(text).resolve().name, text, options)
    if options:
        raise UserError(f"There is no option {min(options)!r} here.")
    if isinstance(text, Corpus):
        if not len(text.dev):
            raise UserError("This corpus has no dev part. Give load_corpus dev=0.1, or give another text.")
        return GivenText(label or "Dev text", text.parts["dev"], options, text.parts["train"])
    if isinstance(text, np.ndarray) and text.dtype.kind in "iu":
        if not isinstance(text, PartIds) or text.part is None:
            raise UserError("Give a whole part of a corpus, such as corpus.test, or else strings.")
        if not len(text):
            raise UserError("That part of the corpus is empty. Give load_corpus dev=0.1 or test=0.1.")
        return GivenText(label or "Text", text.part, options, text.training)
    if isinstance(text, str) and Path(text[:255]).suffix and os.path.isfile(text):  # noqa: PTH113 - any length
        raise UserError(f"A string is the text itself. To score the file, give Path({text!r}).")
    return GivenText(label or "Text", string_list("text", text), options)


def given_texts(texts: Texts, options: Mapping[str, object]) -> list[GivenText]:
    if isinstance(texts, list | tuple) and texts and all(isinstance(each, os.PathLike) for each in texts):
        texts = _by_name([Path(each) for each in texts])
    if not isinstance(texts, Mapping):
        return [given_text(cast(OneText, texts), options)]
    if not texts:
        raise UserError("Give at least one text.")
    return [given_text(text, options, str(label)) for label, text in texts.items()]


def _by_name(paths: Sequence[Path]) -> dict[str, OneText]:
    """Files of one name are told apart by their folders."""
    names = [path.resolve().name for path in paths]
    return {
        name if names.count(name) == 1 else str(path): path for name, path in zip(names, paths, strict=True)
    }
