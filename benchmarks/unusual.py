"""The window with many files, models, figures or steps, and with very long texts and tables.

Each benchmark takes its sizes as parameters, and gives the wait and the longest stall of each step.
"""

from itertools import islice, product

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks import feature_inputs as inputs
from benchmarks.measure import brief, seconds
from benchmarks.window import LEFT, Heartbeat, window
from lmexplorer.models.registry import model_type
from lmexplorer.project.training_text import TrainingText
from lmexplorer.text.loading import Source
from lmexplorer.text.options import Reading

_TRIGRAM = "modified-kneser-ney"
_SMOOTHERS = (_TRIGRAM, "kneser-ney", "witten-bell", "absolute", "katz", "stupid-backoff", "add-lambda")
_CONTROL = Qt.KeyboardModifier.ControlModifier


def _steps(app, situation, steps):
    """A row for each step, which ends when the window has nothing left to do."""
    for name, action in steps.items():
        heart = Heartbeat()
        wait = seconds(lambda action=action: (action(), app.settle()))
        yield f"{situation}: {name}", f"{brief(wait)}; stall {brief(heart.take())}"
        assert not app.page.problem, app.page.problem


def _add(app, name, text=None, members=(), **settings):
    return app.session.shelf.add(name, model_type(name).settings_type(**settings), members=members, text=text)


def _open_novels(app, data, megabytes):
    app.session.open_corpus(Source.of(inputs.novels_file(data, megabytes)))
    app.settle()
    _add(app, _TRIGRAM)
    app.settle()


def _prose(data, characters):
    return inputs.novels_file(data, characters / 1e6, number=1).read_text("utf-8")


def _paste(widget, text):
    QApplication.clipboard().setText(text)
    QTest.keyClick(widget, Qt.Key.Key_V, _CONTROL)


def _type(app, widget, text=" of the "):
    """With a turn of the event loop after each key, and then the pause that sets off what can wait."""
    for character in text:
        app.type(widget, character, replace=False)
        QTest.qWait(10)
    QTest.qWait(300)


def _pages(app, *names):
    return {name: lambda name=name: app.window.tabs.go(name) for name in names}


def _why(app):
    app.window.services.follow(app.figure.series[0].keys[0])


def many_files(data, files=3000, texts=100):
    (folder := data.scratch / f"files-{files}").mkdir(exist_ok=True)
    prose = _prose(data, 2000 * files)
    for number in range(files):
        (folder / f"{number}.txt").write_text(prose[2000 * number : 2000 * (number + 1)], "utf-8")
    some = Source.of(*sorted(folder.iterdir())[:texts])
    with window() as app:
        steps = {
            "preview": lambda: (app.window.corpus.choose(Source.of(folder)), QTest.qWait(200)),
            "open": lambda: app.press("Open"),
            "a trigram": lambda: _add(app, _TRIGRAM),
            f"add {texts} of them to be scored": lambda: app.session.open_texts(some, Reading()),
            **_pages(app, "perplexity/compare", "corpus/keywords"),
        }
        yield from _steps(app, f"A folder of {files:,} files", steps)


def many_models(data, models=35, megabytes=2):
    def add_all():
        for order, name in islice(product(range(1, 6), _SMOOTHERS), models - 1):
            _add(app, name, order=order)
            QTest.qWait(1)

    with window() as app:
        _open_novels(app, data, megabytes)
        session, saved = app.session, data.scratch / "many-models.lmxp"
        steps = {
            "train": add_all,
            "type a context": lambda: _type(app, app.window.context),
            "untick one": lambda: session.shelf.tick(session.project.entries[0], False),
            **_pages(app, "next-word/generate", "sentences/score", "perplexity/compare"),
            "the form for a mixture": lambda: (app.window.shelf.add_model("mixture"), app.dialog().reject()),
            "open another corpus": lambda: session.open(inputs.novels_file(data, megabytes / 10, 1)),
            "save": lambda: session.save(saved),
            "reopen": lambda: session.open_project(saved),
        }
        yield from _steps(app, f"{models} models", steps)


def slow_models(data, megabytes=20, share=0.005, characters=20_000, pretrained="hf:openai-community/gpt2"):
    """The network learns from a `share` of the corpus. Each kind of model is ticked alone."""

    def network():
        return _add(app, "lstm", TrainingText(share=share), epochs=1)

    kinds = {
        "An LSTM": network,
        "A mixture": lambda: _add(app, "mixture", members=[trigram, _add(app, "witten-bell", order=2)]),
        "A 5-gram of characters": lambda: _add(app, _TRIGRAM, _in_tokens("characters"), order=5),
        "A trigram of subwords": lambda: _add(app, _TRIGRAM, _in_tokens("subwords")),
        "GPT-2": lambda: app.session.shelf.import_model(pretrained, print),
    }
    long_context = " ".join(_prose(data, characters).split()).replace(".", ",")
    with window() as app:
        _open_novels(app, data, megabytes)
        (trigram,) = app.session.project.entries
        for kind, add in kinds.items():
            app.session.set_context("")
            app.window.tabs.go("next-word/distribution")
            entry = add()
            for each in app.session.project.entries:
                app.session.shelf.tick(each, each is entry)
            app.settle()
            assert entry.status == "ready", entry.problem
            steps = {
                "type a context": lambda: _type(app, app.window.context),
                "type in the pane": lambda: _type(app, app.window.typing.editor),
                f"a context of {characters:,} characters": lambda: _paste(app.window.context, long_context),
                "Why?": lambda: _why(app),
                **_pages(app, "sentences/score"),
            }
            yield from _steps(app, f"{kind} beside {megabytes} MB", steps)


def _in_tokens(tokens):
    return TrainingText({"tokens": tokens}, share=0.1)


def long_pastes(data, characters=1_000_000):
    text = _prose(data, characters)
    with window() as app:
        _open_novels(app, data, 1)
        pane = app.window.typing.editor
        steps = {
            "the typing pane": lambda: _paste(pane, text),
            "keys after it": lambda: _type(app, pane),
            "a tenth as one paragraph": lambda: _paste(pane, " ".join(text[: characters // 10].split())),
            "keys after that": lambda: _type(app, pane),
            "the Score page": lambda: _paste(app.go("sentences/score").editor, text),
            "the corpus form": lambda: (app.window.corpus.choose(Source(pasted=text)), QTest.qWait(200)),
            "open it": lambda: app.press("Open"),
        }
        yield from _steps(app, f"{characters:,} characters pasted", steps)


def huge_tables(data, rows=30_000, counts=100_000):
    def sort():
        header = app.page.canvas.canvas().grid.horizontalHeader()
        QTest.mouseClick(header.viewport(), LEFT)
        app.wait(lambda: header.parent().cursor().shape() != Qt.CursorShape.BusyCursor)

    def copy():
        grid = app.page.canvas.canvas().grid
        for key in (Qt.Key.Key_A, Qt.Key.Key_C):
            QTest.keyClick(grid, key, _CONTROL)
        app.wait(lambda: grid.cursor().shape() != Qt.CursorShape.BusyCursor)
        assert QApplication.clipboard().mimeData().hasText()

    def open_counts():
        app.go("smoothing/tables").edit_table()
        app.press("Open a file…", app.dialog())
        app.pick_file(table)
        app.wait(lambda: "words" in app.dialog().verdict.text())
        app.press("Use the table")

    stimuli, table = inputs.stimuli_file(data, rows), inputs.counts_file(data, counts)
    with window() as app:
        _open_novels(app, data, 1)
        steps = {
            "score": lambda: app.go("sentences/score").open_file(stimuli),
            "sort": sort,
            "copy": copy,
            "export": lambda: app.export(data.scratch / f"words-{rows}.csv"),
            "add to the report": app.window.export.collect_main,
        }
        yield from _steps(app, f"The words of {rows:,} sentences", steps)
        steps = {
            "open": open_counts,
            "another method": lambda: app.select(app.page.method, "Witten-Bell"),
            "score a sentence": lambda: app.press("Score a sentence"),
        }
        yield from _steps(app, f"A table of {counts:,} counts", steps)


def reports_and_lessons(data, items=40):
    pages = ("next-word/distribution", "markov/graph", "smoothing/tables", "corpus/ngrams")

    def on_each_page(action):
        for number in range(items):
            app.window.tabs.go(pages[number % len(pages)])
            app.settle()
            action()

    def play():
        recording = app.session.own_project.recording
        app.window.lesson_player.begin(recording.lesson, recording.scenes)
        for _ in range(items - 1):
            app.settle()
            app.window.lesson_player.move_by(1)

    with window() as app:
        _open_novels(app, data, 1)
        steps = {
            "gather": lambda: on_each_page(app.window.export.collect_main),
            "open": app.window.export.show_report,
            "type a caption": lambda: _type(app, app.dialog().editor.caption),
            "save as PDF": lambda: app.dialog().save_to(data.scratch / "long-report.pdf"),
        }
        yield from _steps(app, f"A report of {items} figures", steps)
        steps = {
            "record": lambda: on_each_page(app.window.lessons.add_step),
            "save the project": lambda: app.session.save(data.scratch / "long-lesson.lmxp"),
            "play": play,
        }
        yield from _steps(app, f"A lesson of {items} steps", steps)


def searching(data, megabytes=20):
    with window() as app:
        _open_novels(app, data, megabytes)
        steps = {
            "the concordance of “the”": lambda: app.window.concordance.look_up("the"),
            "the search box": lambda: (app.window.search.begin(), _type(app, app.window.search, "smoothing")),
        }
        yield from _steps(app, f"Searching beside {megabytes} MB", steps)


ALL = (many_files, many_models, slow_models, long_pastes, huge_tables, reports_and_lessons, searching)
