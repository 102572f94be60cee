"""Training the four taggers on a source, and scoring them side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import setting
from lmexplorer.text import catalogue
from lmexplorer.text.loading import Source
from lmexplorer.text.options import Reading
from lmexplorer.text.tokenizers import tokenizer_for
from lmexplorer.topics.labs.evaluation import Evaluation, confusion, f1
from lmexplorer.topics.labs.held_out import HeldOutSettings, divide
from lmexplorer.topics.labs.report import NoticeKeeper, TrainedLab, make_report
from lmexplorer.topics.labs.tagging.features import WORD, hashes
from lmexplorer.topics.labs.tagging.reading import TaggedSentence, read_tagged
from lmexplorer.topics.labs.tagging.taggers import TAGGERS, Taggers
from lmexplorer.topics.labs.tagging.training import fit

BROWN = "brown"
"""Its key in the catalogue."""


@dataclass(frozen=True)
class TaggingSettings(HeldOutSettings):
    column: int | None = setting(
        None,
        "The column that holds the tags, counting from 1. Auto is the last, or UPOS in CoNLL-U.",
        label="Tag column",
        low=2,
        high=50,
        more=True,
    )


def typed_sentences(text: str) -> list[list[str]]:
    """The words of each sentence, where "|" separates sentences."""
    return [words for line in text.split("|") if (words := tokenizer_for(Reading(case="keep")).split(line))]


def entities(tags: Sequence[str]) -> set[tuple[int, int, str]]:
    """The first word, last word and kind of each. As in CoNLL's scorer, I- after another kind opens one."""
    found: list[tuple[int, int, str]] = []
    for i, (before, tag) in enumerate(zip(["O", *tags], tags, strict=False)):
        if tag[0] in "IEL" and before[0] in "BI" and before[2:] == tag[2:]:
            found[-1] = (found[-1][0], i, tag[2:])
        elif tag != "O":
            found.append((i, i, tag[2:]))
    return set(found)


def evaluate(taggers: Taggers, sentences: Sequence[TaggedSentence], monitor: Monitor = SILENT) -> Evaluation:
    labels = [
        *taggers.tags,
        *sorted({tag for sentence in sentences for tag in sentence.tags} - {*taggers.tags}),
    ]
    index = {tag: i for i, tag in enumerate(labels)}
    right = np.array([index[tag] for sentence in sentences for tag in sentence.tags])
    columns = taggers.features.columns(hashes([sentence.words for sentence in sentences]))
    cuts = np.cumsum([len(sentence.tags) for sentence in sentences[:-1]], dtype=int)
    new = columns[:, WORD] == 0
    spans = all(tag == "O" or tag[:2] in ("B-", "I-", "E-", "S-", "L-", "U-") for tag in labels)
    wanted = [entities(sentence.tags) for sentence in sentences] if spans else []
    scores, confusions = {}, {}
    for done, (name, tagger) in enumerate(taggers.by_name.items()):
        paths = []
        for sentence in np.split(columns, cuts):
            monitor.progress(done / len(taggers.by_name), "Tagging the held-out sentences")
            paths.append(tagger.decode(sentence)[0])
        guessed = np.concatenate(paths)
        scores[name] = {"Accuracy": float(np.mean(guessed == right))}
        if spans:
            found = [entities([labels[i] for i in path]) for path in paths]
            hits = sum(len(ours & theirs) for ours, theirs in zip(found, wanted, strict=True))
            scores[name]["Entity F1"] = f1(hits, sum(map(len, found)), sum(map(len, wanted)))
        elif new.any():
            scores[name]["New words"] = float(np.mean((guessed == right)[new]))
        confusions[name] = confusion(right, guessed, len(labels))
    return Evaluation(scores, labels, confusions)


def _read_brown(path: PathLike, monitor: Monitor) -> list[TaggedSentence]:
    monitor.notice("Brown's news section was read, with its hundreds of tags cut to their first two letters.")
    news = read_tagged(path, None, monitor, only="brown/ca")
    return [TaggedSentence(words, tuple(tag[:2].upper() for tag in tags)) for words, tags in news]


def train(source: Source, settings: TaggingSettings, monitor: Monitor = SILENT) -> TrainedLab[Taggers]:
    monitor = NoticeKeeper(monitor, source)
    files = catalogue.fetch(catalogue.entry(source.key), monitor.part(0, 0.05)) if source.key else {}
    monitor.hide_paths(files.values())
    if source.key == BROWN:
        sentences = _read_brown(files["train"], monitor)
    else:
        paths = source.paths or [files["train"]]
        sentences = [
            each
            for path in paths
            for each in read_tagged(path, settings.column, monitor, encoding=settings.encoding)
        ]
    test = source.test or files.get("test")
    test_set = read_tagged(test, settings.column, monitor, encoding=settings.encoding) if test else []
    division = divide(sentences, test_set, lambda each: " ".join(each.words), "sentences", settings, monitor)
    taggers = fit(division.training, TAGGERS, monitor.part(0.05, 0.95))
    evaluation = evaluate(taggers, division.held_out, monitor.part(0.95, 1))
    return TrainedLab(
        taggers, make_report(source, settings, division, "sentences", monitor.notices, evaluation)
    )
