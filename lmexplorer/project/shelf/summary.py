"""The corpus and the entries of the shelf, in words."""

import math

import numpy as np

from lmexplorer.core import formats
from lmexplorer.project.jobs import Job
from lmexplorer.project.pretrained import is_short, sample_name, sample_of
from lmexplorer.project.project import ShelfEntry, Status
from lmexplorer.text import languages
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Conventions, Reading
from lmexplorer.text.text import UNK
from lmexplorer.topics.perplexity.texts import OVERLAP_THAT_FLATTERS

_STATUS: dict[Status, str] = {
    "untrained": "Not trained yet",
    "waiting": "Waiting…",
    "stale": "Out of date",
    "failed": "Failed",
    "missing": "Not on this computer",
}


def corpus_lines(corpus: Corpus) -> str:
    vocabulary = corpus.vocabulary
    sizes = [len(part) for part in (corpus.train, corpus.dev, corpus.test)]
    tokens = sum(vocabulary.tokens_in(part) for part in (corpus.train, corpus.dev, corpus.test))
    lines = [f"{formats.count(tokens)} tokens · vocabulary {formats.count(vocabulary.size)}"]
    if sizes[0] == sum(sizes):
        lines.append("All of it is training text")
    else:
        lines.append("Train {:.0%} · dev {:.0%} · test {:.0%}".format(*(size / sum(sizes) for size in sizes)))
    if len(corpus.dev):
        unknown = np.count_nonzero(corpus.dev == UNK) / vocabulary.tokens_in(corpus.dev)
        lines.append(f"{formats.percent(unknown)} of dev tokens are unknown")
    if corpus.copies_left_out:
        lines.append(f"{formats.count(corpus.copies_left_out)} repeated sentences left out")
    for part in ("dev", "test"):
        share = corpus.overlap(part).share
        if share >= OVERLAP_THAT_FLATTERS or (share and part == "dev"):
            lines.append(f"{formats.percent(share)} of {part} is also in training")
    reading, usual = corpus.text.reading, Reading()
    for name in ("tokens", "case"):
        if getattr(reading, name) != getattr(usual, name):
            lines.append(f"{name.capitalize()}: {getattr(reading, name)}")
    if reading.language and reading.language not in ("en", languages.OTHER):
        lines.append(f"Language: {languages.NAMES[reading.language]}")
    if categories := reading.categories:
        lines.insert(0, f"Only {', '.join(categories)}")
    if corpus.split.min_count is not None:
        lines.append(f"Minimum count {corpus.min_count}")
    if vocabulary.conventions != Conventions():
        lines.append(vocabulary.conventions.describe().capitalize())
    return "\n".join(lines)


def job_line(job: Job) -> str:
    if job.started is None:
        return "Waiting its turn…"
    left = job.seconds_left
    if left is None or job.fraction >= 1:
        return f"{job.message or 'Starting'}…"
    return f"{job.fraction:.0%} · {formats.duration(max(left, 1)).replace('.0', '')} left"


def can_resume(entry: ShelfEntry) -> bool:
    """Whether training was stopped, or cut short by a failure, and left a checkpoint to go on from."""
    if entry.model is None or entry.stale or entry.imported or entry.status not in ("ready", "failed"):
        return False
    return entry.stopped and entry.model.resumable


def dev_figure(entry: ShelfEntry, unlike_others: bool, bits: float | None) -> str:
    """Perplexity, unless the model is `unlike_others` on the shelf. `bits` is None until it is known."""
    if unlike_others:
        if bits is None:
            return "Scoring…"
        if not math.isnan(bits):
            return f"Dev {formats.bits(bits)} bits per character"
    if entry.dev is None or entry.model is None:
        return ""
    perplexity = f"Dev perplexity {formats.perplexity(entry.dev.perplexity)}"
    return f"{perplexity} per {entry.model.vocabulary.tokenizer.unit}" if unlike_others else perplexity


def status_line(entry: ShelfEntry, figure: str | None = None) -> str:
    """`figure` is the `dev_figure`, if that is not plain perplexity."""
    if entry.job:
        return job_line(entry.job)
    if entry.status != "ready" or entry.model is None:
        return _STATUS[entry.status]
    if entry.model.is_pretrained:
        return figure or "Pretrained"
    parts = [figure or dev_figure(entry, False, None)] if entry.dev else []
    if not entry.model.normalised:
        parts.append("scores only")
    if entry.size:
        parts.append(formats.size(entry.size))
    if entry.model.training.seconds:
        parts.append(formats.duration(entry.model.training.seconds))
    return " · ".join(parts)


def remark(entry: ShelfEntry, corpus: Corpus | None) -> str:
    """What the user must not miss."""
    if entry.job and entry.job.message.startswith("Downloading"):
        return entry.job.message
    if entry.status == "missing" and not entry.problem:
        return "A project holds no pretrained weights."
    if entry.problem or entry.status != "ready" or entry.model is None:
        return entry.problem
    if entry.model.is_pretrained:
        return _pretrained_remark(entry.corpus or corpus)
    if not entry.model.has_whole_vocabulary:
        return entry.model.training.corpus
    corpus = entry.corpus or corpus
    if corpus and entry.imported and not entry.dev and entry.model.normalised and len(corpus.dev):
        return "It has learned sentences of the dev text, so it has no dev perplexity."
    if corpus and entry.dev and not entry.model.vocabulary.comparable(corpus.vocabulary):
        return f"Its own vocabulary ({formats.percent(entry.dev.oov_rate)} unknown)."
    if entry.dev and entry.dev.zero:
        return f"It gives “{entry.dev.zero}” no probability."
    if entry.dev and entry.imported and not entry.model.training.seen:
        return "Its training text is not known, so it may have learned the dev text."
    if corpus and entry.dev and (share := corpus.overlap("dev").share) >= OVERLAP_THAT_FLATTERS:
        return f"This flatters it: {formats.percent(share)} of the dev text is also in the training text."
    notices = entry.model.training.notices
    if len(notices) > 1:
        return f"{notices[0]} …"
    return notices[0] if notices else ""


def _pretrained_remark(corpus: Corpus | None) -> str:
    if corpus and len(corpus.dev):
        dev = corpus.parts["dev"]
        if (sample := sample_of(dev)) is not dev and is_short(sample):
            return f"On the {sample_name(sample)} only. It may have seen them in pretraining."
    return "It may have seen your text in pretraining."


def details(entry: ShelfEntry) -> str:
    lines = [
        entry.label,
        (entry.model if entry.status in ("ready", "missing") and entry.model else entry.settings).describe(),
        entry.job.message if entry.job else "",
    ]
    if entry.model and (dev := entry.dev):
        unit = entry.model.vocabulary.tokenizer.unit
        lines.append(
            f"Dev perplexity {formats.perplexity(dev.perplexity)} per {unit}, or "
            f"{formats.perplexity(dev.known_perplexity)} without the {formats.percent(dev.oov_rate)} of "
            "tokens that are unknown."
        )
    if entry.model:
        if entry.stopped:
            lines.append("Stopped early, at its best checkpoint.")
        lines += entry.model.training.notices
    return "\n".join(filter(None, lines))
