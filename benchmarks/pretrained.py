"""Pretrained models: their figures beside those of transformers, and GPT-2's speed beside minicons.

The three models are downloaded if they are not on this computer.
"""

import json
import sys
import zipfile
from pathlib import Path

import numpy as np

import lmexplorer
from benchmarks.measure import brief, peer_python, race, run, timed
from lmexplorer.core import formats
from lmexplorer.text.text import END

GPT2 = "openai-community/gpt2"
# From transformers 5.27 and minicons 0.3.39: the sentence with "are" and with "is", and then each verb.
_EXPECTED = {
    GPT2: (54.573, 57.977, 1.980, 5.545),
    "distilbert/distilgpt2": (55.090, 59.280, 1.592, 5.820),
    "HuggingFaceTB/SmolLM2-135M": (53.014, 58.320, 2.286, 7.350),
}
_CORRECTED = (13.788, 1.942)
_SENTENCES = [f"The keys to the cabinet {verb} on the table." for verb in ("are", "is")]


def _figures(values):
    return ", ".join(f"{value:.3f}" for value in values)


def pretrained_exact(data):
    for name, expected in _EXPECTED.items():
        rows = lmexplorer.load_model(f"hf:{name}").surprisal(_SENTENCES).rows
        bits = np.reshape([row["bits"] for row in rows], (2, -1))
        yield (
            f"{name}: two sentences and their verbs",
            _figures([*bits.sum(1), *bits[:, 5]]),
            f"transformers: {_figures(expected)}",
        )
        if name == GPT2:
            corrected = _figures(row["bits_corrected"] for row in rows[4:6])
            yield "GPT-2: “cabinet” and “are”, corrected", corrected, f"minicons: {_figures(_CORRECTED)}"


def _first_pairs(data):
    with zipfile.ZipFile(data.file("BLiMP.zip")) as archive:
        files = [
            name
            for name in sorted(archive.namelist())
            if name.startswith("data/") and name.endswith(".jsonl")
        ]
        records = [json.loads(line) for name in files for line in archive.read(name).splitlines()[:10]]
    return [(record["sentence_good"], record["sentence_bad"]) for record in records]


def _text(data, tokens):
    """Running text of at most so many of GPT-2's tokens, with single spaces."""
    text = " ".join(data.file("typing/test.txt").read_text("utf-8").split())
    vocabulary = lmexplorer.load_model(f"hf:{GPT2}").vocabulary
    ids = vocabulary.context(text)
    return vocabulary.tokenizer.join(vocabulary.decode(ids[ids != END][:tokens])).strip()


class _Side:
    """One program's runs of a task, each in a process of its own. Loading the model is not timed."""

    def __init__(self, data, python, script, task, given):
        self.output, path = data.scratch / "result.json", data.scratch / "given.json"
        path.write_text(json.dumps(given), "utf-8")
        self.command = (python, Path(__file__).with_name(script), task, GPT2, path)
        self.result, self.peak = None, 0

    def __call__(self):
        self.peak = max(self.peak, run(*self.command, stdout=self.output))
        time, self.result = json.loads(self.output.read_text("utf-8").splitlines()[-1])
        return time


def _sides(data, task, given):
    lmexplorer.load_model(f"hf:{GPT2}")  # its weights are prepared once
    return (
        _Side(data, sys.executable, "our_gpt2.py", task, given),
        _Side(data, peer_python("minicons"), "minicons_gpt2.py", task, given),
    )


def _race(data, work, peer, task, given, show):
    ours, theirs = _sides(data, task, given)
    yield race(work, peer, ours, theirs, min(data.repeats, 3), timer=lambda side: side())
    yield f"{work}: the result", show(ours.result), f"{peer}: {show(theirs.result)}"
    peaks = formats.size(ours.peak), f"{peer}: {formats.size(theirs.peak)}"
    yield f"{work}: peak memory", *peaks, f"{theirs.peak / ours.peak:.2f}×"


def pretrained_pairs(data):
    pairs = _first_pairs(data)
    yield from _race(data, f"GPT-2, {len(pairs)} BLiMP pairs", "minicons", "pairs", pairs, "{:.2%}".format)


def pretrained_long_text(data):
    work = "GPT-2, a text that fills its context"
    yield from _race(data, work, "minicons", "long_text", _text(data, 1023), "{:.2f} bits".format)


def pretrained_one_more_token(data):
    work = "GPT-2, one more token"
    yield from _race(data, work, "transformers", "one_more_token", _text(data, 100), "P = {:.4f}".format)


def pretrained_windows(data):
    ours, theirs = _sides(data, "windows", _text(data, 1700))
    ours()
    theirs()
    gap = np.abs(np.subtract(ours.result, theirs.result)).max()
    yield (
        f"GPT-2, {len(ours.result):,} tokens in overlapping windows",
        f"{sum(ours.result):.2f} bits; no token differs by more than {gap:.4f}",
        f"transformers: {sum(theirs.result):.2f} bits",
    )


def pretrained_all_of_blimp(data):
    result, time = timed(lmexplorer.pairs, lmexplorer.load_model(f"hf:{GPT2}"), data.file("BLiMP.zip"))
    yield f"GPT-2, all {result.pairs:,} BLiMP pairs", f"{result.accuracy:.2%} in {brief(time)}"


ALL = (
    pretrained_exact,
    pretrained_windows,
    pretrained_pairs,
    pretrained_long_text,
    pretrained_one_more_token,
    pretrained_all_of_blimp,
)
