"""Texts with their classes: from a table, from a file or folder for each class, or from open corpora."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text.loading import Source, load_documents
from lmexplorer.text.options import Reading
from lmexplorer.text.text import Document
from lmexplorer.text.written import WrittenText
from lmexplorer.topics.labs.classifying.settings import ClassifyingSettings


@dataclass(frozen=True)
class CorpusSource(Source):
    """Corpora that have been read already. Each is a class; of a single one, each category is."""

    names: tuple[str, ...] = ()
    """Those of the classes. They may be shortened, but `titles`, for captions, are not."""
    titles: tuple[str, ...] = ()
    texts: tuple[WrittenText, ...] = ()

    @property
    def name(self) -> str:
        return f"Categories of {self.titles[0]}" if len(self.titles) == 1 else listed(self.titles)

    @property
    def identities(self) -> list[str]:
        return [text.identity for text in self.texts]


def listed(names: Sequence[str], most: int = 4) -> str:
    """Names as a phrase: "a, b and c"."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def class_names(names: Sequence[str]) -> list[str]:
    """Names of files or corpora as labels, each different. "|" would make several labels of one."""
    labels: dict[str, str] = {}
    for name in names:
        label = plain = name.replace("|", "/") or "Text"
        copies = 1
        while label_key(label) in labels:
            copies += 1
            label = f"{plain} ({copies})"
        labels[label_key(label)] = label
    return list(labels.values())


def label_key(label: str) -> str:
    """“Sport” and “sport.” are one label."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".") or label


def documents_of(written: WrittenText) -> Iterator[Document]:
    """Each document with a sentence on each line."""
    bounds = pairwise([*written.document_starts.tolist(), len(written)])
    for name, label, (first, stop) in zip(written.names, written.labels, bounds, strict=True):
        yield Document(name, written.lines(first, stop).decode(errors="replace"), label, lined=True)


def _read(source: Source, reading: Reading, monitor: Monitor) -> list[Document]:
    """The documents that have words: by label, unless the user gave the classes in an order."""
    if isinstance(source, CorpusSource):
        names, parts = list(source.names), [list(documents_of(text)) for text in source.texts]
    elif len(source.paths) > 1:
        paths = [Path(path).resolve() for path in source.paths]
        names = [path.name if path.is_dir() else path.stem for path in paths]
        parts = [load_documents(Source.of(path), reading, monitor) for path in source.paths]
        shared = set.intersection(*({each.label for each in part} for part in parts)) - {""}
        if shared and not any(path.is_dir() for path in paths):
            monitor.notice("The files have labels in common, so those are the classes.")
            parts = [[each for part in parts for each in part]]
    else:
        names, parts = [], [load_documents(source, reading, monitor)]
    parts = [[each for each in part if each.text.strip()] for part in parts]
    if len(parts) == 1:
        return sorted(parts[0], key=lambda each: each.label)
    documents = []
    for label, part in zip(class_names(names), parts, strict=True):
        if not part:
            raise UserError(f"{label} is empty: it has no words.")
        documents += [replace(each, label=label) for each in part]
    return documents


def read_labelled(
    source: Source, settings: ClassifyingSettings, monitor: Monitor = SILENT, known: Iterable[str] = ()
) -> list[Document]:
    """The texts that have words and one label. Labels are spelt as in `known`, or as most texts do."""
    reading = Reading(
        encoding=settings.encoding,
        column=settings.column,
        label_column=settings.label_column,
        format=settings.format,
    )
    found = _read(source, reading, monitor)
    if all(document.label in ("", document.text) for document in found):
        name = source.titles[0] if isinstance(source, CorpusSource) else source.name
        raise UserError(
            f"{name} has no texts with labels. Give a file, folder or corpus for each class, "
            "or name the label column."
        )
    if target := settings.target:
        has = [label_key(target) in map(label_key, document.label.split("|")) for document in found]
        if not any(has):
            raise UserError(f"No text in {source.name} has the label {target!r}.")
        for i, document in enumerate(found):
            if document.label:
                found[i] = replace(document, label=target if has[i] else f"not {target}")
    kept = [document for document in found if document.label and "|" not in document.label]
    if len(kept) < len(found):
        monitor.notice(f"Texts with no label, or with several, were left out: {len(found) - len(kept):,}.")
    commonest = [label for label, _ in Counter(document.label for document in kept).most_common()]
    spellings = {label_key(label): label for label in reversed([*known, *commonest])}
    if respelt := [label for label in commonest if spellings[label_key(label)] != label]:
        monitor.notice(f"The label “{respelt[0]}” was read as “{spellings[label_key(respelt[0])]}”.")
    respelt_documents = [replace(each, label=spellings[label_key(each.label)]) for each in kept]
    # Each class in one stretch, so that each gives its share to the held-out part. The target comes first.
    order = list(dict.fromkeys([target, *(each.label for each in respelt_documents)]))
    places = {label: place for place, label in enumerate(order)}
    return sorted(respelt_documents, key=lambda each: places[each.label])
