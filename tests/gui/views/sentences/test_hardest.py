from tests.helpers import corpus_of, random_text


def test_coloured_text_exports_the_whole_text(app, tmp_path):
    corpus = corpus_of(random_text(0, sentences=400), dev=0.4)
    app.use(corpus, "witten-bell")
    app.select(app.go("sentences/hardest").bar.editors["show"].control, "text by surprisal")
    assert len(app.figure.tokens) < len(corpus.dev) / 2
    heading, *rows = app.export(tmp_path / "text.csv").decode("utf-8-sig").splitlines()
    assert heading == "Token,Surprisal (bits),Line"
    assert len(rows) == len(corpus.dev)
    assert rows[-1].endswith(f",{len(corpus.parts['dev'])}")
