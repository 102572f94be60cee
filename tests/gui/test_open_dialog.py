"""The open dialog's preview of formats and encodings."""

from lmexplorer.gui.dialogs.source import FILES

FRENCH = "L’été dernier, nous étions à la mer. Où est passée la clé du garçon ?\n" * 12


def test_a_guessed_format_is_named_and_can_be_overridden(app, tmp_path):
    (path := tmp_path / "chat.txt").write_text("03/04/2024, 09:15 - Ann: tea\n03/04/2024, 09:16 - Bo: yes\n")
    app.press("Change…")
    chooser = app.dialog().chooser
    chooser.origin.setCurrentIndex(FILES)
    app.type(chooser.paths, str(path))
    app.wait(lambda: chooser.sentences.toPlainText() == "tea\nyes")
    assert "Read as a WhatsApp chat. Left out: 2 time stamps." in chooser.found.text()
    app.select(chooser.form.editors["format"].control, "plain")
    app.wait(lambda: chooser.sentences.toPlainText().startswith("03"))
    app.press("Open")
    app.settle()
    assert "2024" in "".join(app.session.corpus.vocabulary.words)


def test_the_window_asks_about_a_damaged_file(app, tmp_path):
    (path := tmp_path / "book.txt").write_bytes(FRENCH.encode() + b"It\x92s late.")
    app.window.projects.open(path)
    app.settle()
    chooser = app.dialog().chooser
    assert chooser.question.isVisible() and "L’été dernier" in chooser.question.utf8.text()
    app.wait(lambda: "étions" in chooser.sentences.toPlainText())
    chooser.question.legacy.click()
    app.wait(lambda: chooser.sentences.toPlainText() and "étions" not in chooser.sentences.toPlainText())
    chooser.question.utf8.click()
    app.press("Open")
    app.settle()
    assert "étions" in app.session.corpus.vocabulary.words


def test_the_language_is_shown_and_can_be_changed(app, tmp_path):
    (path := tmp_path / "book.txt").write_text(FRENCH, "utf-8")
    app.press("Change…")
    chooser = app.dialog().chooser
    chooser.origin.setCurrentIndex(FILES)
    app.type(chooser.paths, str(path))
    app.wait(lambda: "Language: French." in chooser.found.text())
    assert chooser.sentences.toPlainText().startswith("l' été")
    app.select(chooser.language, "German")
    app.wait(lambda: chooser.sentences.toPlainText().startswith("l'été"))
    app.press("Open")
    app.settle()
    assert app.session.corpus.vocabulary.reading.language == "de"

    app.press("Change…")
    chooser = app.dialog().chooser
    assert chooser.language.currentText() == "German"
    app.type(chooser.paths, str(tmp_path))
    assert chooser.language.currentText() == "auto"
