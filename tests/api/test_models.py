"""Corpora and models as a script uses them."""

import ast
import gzip
import math
from pathlib import Path

import numpy as np
import pytest

import lmexplorer as lm


def test_strings_are_scored_as_by_hand(sam):
    # P(i | <s>) P(am | i) P(sam | am) P(</s> | sam) = 1/2 × 1 × 1/2 × 1/2
    score = sam.score("I am Sam")
    assert (score.bits, score.tokens) == (pytest.approx(3), 4)
    assert score.perplexity == pytest.approx(8**0.25)
    assert sam.score(["I am Sam", "", "Sam I am"]).bits == pytest.approx(6)
    assert sam.score(np.array(["I am Sam", "Sam I am"])).bits == pytest.approx(6)
    assert sam.score("am am").bits == math.inf


def test_a_column_of_a_data_frame_is_a_list_of_strings(sam):
    frame = pytest.importorskip("pandas").DataFrame({"text": ["I am Sam", "Sam I am"]})
    assert sam.score(frame["text"]).bits == pytest.approx(6)
    assert lm.compare(sam, frame["text"]).to_pandas()["Bits per token"][0] == pytest.approx(0.75)
    assert lm.corpus_from(frame["text"]).vocabulary.words == sam.vocabulary.words
    with pytest.raises(lm.UserError):
        lm.corpus_from(frame)


def test_each_string_of_a_list_starts_afresh(corpus, bigram):
    cached = lm.train(corpus, "mixture", sources=[bigram])
    alone = cached.score("see you at the station").bits
    assert cached.score(["see you at the station"] * 2).bits == pytest.approx(2 * alone)
    assert cached.score("see you at the station\nsee you at the station").bits != pytest.approx(2 * alone)


def test_strings_make_the_corpus_that_a_file_does(tmp_path):
    lines = ["The cat sat. It purred.", "A dog ran."]
    (path := tmp_path / "a.txt").write_text("\n".join(lines))
    options = {"case": "keep", "conventions": "textbook"}
    from_file = lm.load_corpus(path, **options)
    for text in (lines, iter(lines), "\n".join(lines)):
        assert lm.corpus_from(text, **options).words("train") == from_file.words("train")
    assert lm.corpus_from(lines, dev_file=path).words("dev")[:2] == ["the", "cat"]


def test_an_explanation_prints_and_shows_itself(sam):
    explanation = sam.explain("I am", "Sam")
    assert explanation.probability == 0.5 and "1 / 2" in str(explanation)
    assert r"\frac{1}{2}" in explanation.latex() and r"\frac{1}{2}" in explanation._repr_latex_()
    assert sam.explain("I am", "</s>").probability == 0.5
    assert "“green”" in str(sam.explain("green", "Sam"))


def test_a_notebook_formula_has_no_commands_within_text():
    model = lm.train(lm.corpus_from("a_b $5", tokens="spaces"), "mle", order=2)
    formula = model.explain("a_b", "$5")._repr_latex_()
    assert r"\text{a}\_\text{b}" in formula and r"\$\text{5}" in formula


def test_generating_follows_the_seed_and_the_context(bigram):
    assert bigram.generate(seed=1) == bigram.generate(seed=1) != bigram.generate(seed=2)
    sentences = bigram.generate("See you", sentences=3)
    assert len(sentences) == 3 and all(each.startswith("see you") for each in sentences)


def test_a_model_is_saved_as_its_name_says(bigram, corpus, tmp_path):
    bigram.save(tmp_path / "m.arpa.gz")
    bigram.save_arpa(tmp_path / "m.txt")
    assert gzip.decompress((tmp_path / "m.arpa.gz").read_bytes()) == (tmp_path / "m.txt").read_bytes()
    again = lm.load_model(tmp_path / "m.arpa.gz")
    assert again.score(corpus.dev).perplexity == pytest.approx(bigram.score(corpus.dev).perplexity, rel=1e-5)


def test_a_script_cannot_replace_a_text_that_it_read(sam, tmp_path):
    (folder := tmp_path / "texts").mkdir()
    (inside := folder / "a.txt").write_text("I am Sam")
    (scored := tmp_path / "scored.csv").write_text("text\nSam I am\n")
    (link := tmp_path / "link.arpa").hardlink_to(inside)
    lm.load_corpus(folder)
    sam.evaluate(scored)
    for write, path in ((sam.save, inside), (sam.save, link), (lm.plot.next_word(sam).save, scored)):
        before = path.read_bytes()
        with pytest.raises(lm.UserError, match="replace a text"):
            write(path)
        assert path.read_bytes() == before
    sam.save(folder / "m.lmx")
    lm.load_corpus(folder)
    lm.load_model(folder / "m.lmx").save(folder / "m.lmx")


def test_everything_has_a_short_repr(corpus, bigram):
    things = [corpus, corpus.vocabulary, corpus.text, bigram, bigram.training, bigram.score("see you")]
    things += [bigram.explain("see", "you"), lm.compare(bigram, corpus), lm.sweep(corpus, bigram, values=[1])]
    things += [lm.new_project(corpus, bigram), lm.plot.next_word(bigram)]
    for thing in things:
        assert len(repr(thing)) < 400 and " at 0x" not in repr(thing)


MISUSES = """
lm.corpus_from([])
lm.corpus_from("")
lm.corpus_from([" "])
lm.corpus_from(None)
lm.corpus_from([["a", "b"]])
lm.corpus_from(b"a b")
lm.corpus_from({"a": "b"})
lm.corpus_from(Path("a.txt"))
lm.corpus_from("a b", token="words")
lm.corpus_from("a b", dev_file=3)
lm.load_corpus(["a b"])
lm.load_corpus("I am Sam\\nSam I am")
lm.load_corpus("")
lm.catalogue_corpus("none")
lm.load_model(None)
lm.load_model(model)
lm.load_project(3)
lm.load_project("none.lmxp")
lm.train("a.txt", "mle")
lm.train(corpus, ["mle"])
lm.train(corpus, model)
lm.train(corpus, "mle", order="two")
lm.train(corpus, "mixture", sources=["m.lmx"])
lm.train(corpus, "mle", vocabulary="m.lmx")
lm.register(model)
model.score([])
model.score("")
model.score(None)
model.score([1, 2])
model.score(corpus)
model.score(Path("a.txt"))
model.score(np.array([10**6]))
model.score(np.array([0.5]))
model.score(lm.corpus_from("a b").dev)
model.evaluate(["a b"])
model.evaluate("a.txt", tokens="spaces")
model.predict(["see", "you"])
model.predict("see", top="5")
model.predict("see", top=-1)
model.explain(["see"], "you")
model.explain("see", "you soon")
model.explain("see", 3)
model.generate(1)
model.generate(sed=1)
model.save(None)
model.save_arpa(3)
lm.compare([], corpus)
lm.compare(["m.lmx"], corpus)
lm.compare(model, {})
lm.compare(model, 3)
lm.compare(model, corpus.dev[:5])
lm.compare(model, lm.corpus_from("a b"))
lm.compare(model, __file__)
lm.compare(model, corpus, reference="Kneser-Ney")
lm.compare(model, corpus, acuracy=True)
lm.sweep(corpus, [])
lm.sweep(model, "mle")
lm.sweep(corpus, 3)
lm.sweep(corpus, "mle", "lambda")
lm.sweep(corpus, "mle", "order", [])
lm.sweep(corpus, "mle", "order", 3)
lm.sweep(corpus, "mle", "order", [0])
lm.sweep(corpus, "stupid-backoff")
lm.new_project(model)
lm.new_project(corpus).save()
lm.new_project(corpus).add("m.lmx")
lm.save_report([], "r.pdf")
lm.save_report([model], "r.pdf")
lm.plot.next_word("m.lmx")
lm.plot.next_word(model, ["see"])
lm.plot.next_word(model, show="pie")
lm.plot.next_word(model).save(None)
lm.plot.embeddings(model)
lm.plot.mixture(model)
lm.plot.training(model)
lm.plot.sweep(model)
lm.plot.chain([("A", "B")])
lm.plot.chain([("A", "B", 2)])
lm.plot.held_out(corpus, ["lstm"])
lm.plot.coloured_text(model, "see you", sentence=2)
lm.plot.zipf("a.txt")
"""


@pytest.mark.parametrize("call", MISUSES.strip().splitlines())
def test_misuse_is_a_user_error(call, corpus, bigram, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(lm.UserError):
        eval(call, globals() | {"corpus": corpus, "model": bigram})


def test_editors_see_the_names_that_scripts_get():
    nodes = ast.walk(ast.parse(Path(lm.__file__).read_text("utf-8")))
    declared = {node.asname for node in nodes if isinstance(node, ast.alias) and node.asname}
    assert declared == set(lm.__all__)
    assert all(getattr(lm, name) for name in declared)
