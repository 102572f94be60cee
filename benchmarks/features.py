"""Each feature through the window, the command line and the API, on a small input and a large one.

A command is timed as a whole process. The window and the API already have the model that they score with.
GPT-2 is downloaded if it is not at hand.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import lmexplorer
from benchmarks import feature_inputs as inputs
from benchmarks.measure import LMEXPLORER, Skipped, brief, run, seconds
from benchmarks.readers import FILES
from benchmarks.window import Heartbeat, window
from lmexplorer import plot
from lmexplorer.models.registry import model_type
from lmexplorer.text.loading import Source
from lmexplorer.text.options import Reading

_GPT2, _TRIGRAM = "hf:openai-community/gpt2", "modified-kneser-ney"


class Ways(NamedTuple):
    """One piece of work, in three ways. `in_api` is given the loaded `model`, if there is one."""

    in_window: Callable
    command: tuple
    in_api: Callable
    model: object = None


def _score(data, rows):
    model, path = inputs.trigram_file(data), inputs.stimuli_file(data, rows)
    return Ways(
        lambda app: app.go("sentences/score").open_file(path),
        ("score", model, "--text", path),
        lambda model: model.surprisal(path),
        model,
    )


def _pairs(data, rows, model=None):
    model, path = model or inputs.trigram_file(data), inputs.pairs_file(data, rows)
    return Ways(
        lambda app: app.go("sentences/pairs").open_file(path),
        ("pairs", model, path),
        lambda model: lmexplorer.pairs(model, path),
        model,
    )


def _n_best(data, rows):
    model, path = inputs.trigram_file(data), inputs.n_best_file(data, rows)

    def in_window(app):
        choices = app.go("sentences/hypotheses").data
        choices.activated.emit(choices.findText("Your file…"))
        app.pick_file(path)

    return Ways(in_window, ("rescore", model, path), lambda model: lmexplorer.rescore(model, path), model)


def _count_table(data, rows):
    path = inputs.counts_file(data, rows)

    def in_window(app):
        app.go("smoothing/tables").edit_table()
        app.press("Open a file…", app.dialog())
        app.pick_file(path)
        app.settle()
        app.wait(app.dialog().text.isEnabled)
        app.settle()
        app.press("Use the table")

    return Ways(
        in_window,
        ("train", path, "--counts", "--model", "add-lambda", "--out", data.scratch / "counts.lmx"),
        lambda _: lmexplorer.train(lmexplorer.load_counts(path), "add-lambda"),
    )


def _train(data, megabytes, name, tokens, **settings):
    path = inputs.novels_file(data, megabytes)

    def in_window(app):
        app.session.open_corpus(Source.of(path), Reading(tokens))
        app.session.shelf.add(name, model_type(name).settings_type(**settings))

    options = [f"--set={key}={value}" for key, value in settings.items()]
    return Ways(
        in_window,
        ("train", path, "--model", name, "--tokens", tokens, *options, "--out", data.scratch / "trained.lmx"),
        lambda _: lmexplorer.train(lmexplorer.load_corpus(path, tokens=tokens), name, **settings),
    )


def _inside(data, words, kind):
    context = " ".join(" ".join(inputs.sentences(words)).split()[:words])

    def in_window(app):
        app.window.tabs.go(f"inside/{kind}")
        app.session.set_context(context)

    command = ("plot", kind, _GPT2, "--context", context, "--out", data.scratch / "inside.csv")
    return Ways(in_window, command, lambda model: getattr(plot, kind)(model, context), _GPT2)


def _keystrokes(data, characters):
    path = inputs.novels_file(data, characters / 1e6, number=100)

    def in_window(app):
        app.window.tabs.go("next-word/keystrokes")
        app.page.set_options(app.page.options.replace(characters=characters))

    return Ways(
        in_window, ("keystrokes", _GPT2, path), lambda model: lmexplorer.keystrokes(model, path), _GPT2
    )


def _keywords(data, megabytes):
    paths = [inputs.novels_file(data, megabytes, number) for number in range(2)]

    def in_window(app):
        for path in paths:
            app.session.open(path)
            app.settle()
        app.go("corpus/keywords")

    return Ways(in_window, ("keywords", *paths), lambda _: lmexplorer.keywords(*paths))


def _version_1(data, size):
    path = data.file(f"version-1/{size}.lmxp")
    return Ways(lambda app: app.session.open(path), ("report", path), lambda _: lmexplorer.load_project(path))


_FEATURES = {
    "Score a table of 100 and 100,000 rows": (_score, 100, 100_000),
    "100 and 100,000 pairs": (_pairs, 100, 100_000),
    "An n-best list of 100 and 100,000 rows": (_n_best, 100, 100_000),
    "A table of 100 and 100,000 counts": (_count_table, 100, 100_000),
    "Subwords and their trigram, from 0.1 and 10 MB": (
        partial(_train, name=_TRIGRAM, tokens="subwords"),
        0.1,
        10,
    ),
    "A quick transformer of characters, from 0.02 and 1 MB": (
        partial(_train, name="transformer", tokens="characters", preset="quick"),
        0.02,
        1,
    ),
    "GPT-2 on 10 and 200 pairs": (partial(_pairs, model=_GPT2), 10, 200),
    "GPT-2's attention, in 10 and 500 words": (partial(_inside, kind="attention"), 10, 500),
    "GPT-2's layers, in 10 and 500 words": (partial(_inside, kind="layers"), 10, 500),
    "GPT-2's keystrokes, on 200 and 600 characters": (_keystrokes, 200, 600),
    "Keywords of two texts of 0.1 and 20 MB": (_keywords, 0.1, 20),
    "Open a version 1 project of one novel and of 100": (_version_1, "small", "large"),
}


def _wait_and_stall(app, action):
    heart = Heartbeat()
    wait = seconds(lambda: (action(app), app.settle()))
    return wait, heart.take()


def _measure(ways):
    """The window's wait and its longest stall, and the times of the command and the API."""
    with window() as app:
        if ways.model:
            app.use(lmexplorer.corpus_from(inputs.sentences(100)))
            app.session.shelf.import_model(ways.model, print)
        app.pool.warm_up()
        app.settle()
        wait, stall = _wait_and_stall(app, ways.in_window)
        if ways.model or app.session.project.entries:
            assert app.figure
        assert not app.page.problem, app.page.problem
    model = lmexplorer.load_model(ways.model) if ways.model else None
    return wait, stall, seconds(lambda: run(*LMEXPLORER, *ways.command)), seconds(lambda: ways.in_api(model))


def _row(work, measured):
    waits, stalls, commands, calls = zip(*measured, strict=True)
    window_times, *others = (", ".join(map(brief, times)) for times in (waits, commands, calls))
    return work, f"{window_times}; stall {brief(max(stalls))}", *others


def features(data, chosen=_FEATURES):
    yield "**A small input and a large**", "**Window**", "**Command**", "**API**"
    for work, (ways, *sizes) in chosen.items():
        try:
            yield _row(work, [_measure(ways(data, size)) for size in sizes])
        except Skipped as reason:
            yield work, f"skipped: {reason}"


def _read(app, path):
    in_window = _wait_and_stall(app, lambda app: app.session.open(path))
    assert app.session.corpus, path
    app.session.corpora.remove(app.session.project.current)
    command = seconds(lambda: run(*LMEXPLORER, "tokenize", path))
    return *in_window, command, seconds(lambda: lmexplorer.load_corpus(path))


def every_reader(data, sizes=(100, 10_000)):
    yield "**Open 100 and 10,000 sentences**", "**Window**", "**`tokenize`**", "**API**"
    words = [" ".join(filter(str.isalpha, each.split())) for each in inputs.sentences(2 * max(sizes))]
    sentences = [f"{each}." for each in words if each and each.isascii()]
    with window() as app:
        for name, content_of in FILES.items():
            measured = []
            for size in sizes:
                path, content = data.scratch / f"{size}-{name}", content_of(sentences[:size])
                path.write_bytes(content.encode() if isinstance(content, str) else content)
                measured.append(_read(app, path))
            yield _row(name, measured)


ALL = (features, every_reader)
