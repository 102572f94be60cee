"""Figures that must agree with other toolkits', and that need outside data."""

import lmexplorer
from benchmarks.measure import need_module
from lmexplorer.models.ngram.arpa_writer import write_arpa


def spaced(path, **options):
    return lmexplorer.load_corpus(path, tokens="spaces", min_count=1, **options)


def perplexities(data):
    corpus, test = spaced(data.treebank("train")), data.treebank("test")
    for order, theirs in ((5, 141.186), (3, 148.281), (2, 185.705)):
        ours = lmexplorer.train(corpus, "modified-kneser-ney", order=order).evaluate(test).perplexity
        yield f"Treebank perplexity, modified Kneser-Ney, order {order}", f"{ours:.3f}", f"KenLM: {theirs}"
    katz = lmexplorer.train(corpus, "katz", order=3).evaluate(test).perplexity
    yield "Treebank perplexity, Katz trigram", f"{katz:.1f}", "Mikolov (2012): 165.2"
    small = lmexplorer.train(corpus, "modified-kneser-ney", order=5, bits=8)
    figures = f"{small.file_size() / 1e6:.2f} MB, perplexity {small.evaluate(test).perplexity:.3f}"
    yield "Treebank 5-gram at 8 bits", figures, "KenLM: 9.7 MB, 141.1"


def novel_perplexity(data):
    model = lmexplorer.train(spaced(data.file("typing/train.txt")), "modified-kneser-ney")
    score = model.evaluate(data.file("typing/test.txt"))
    ours = f"{score.perplexity:.3f}, {score.known_perplexity:.3f}"
    yield "A novel's trigram perplexity, with and without unknown words", ours, "KenLM: 188.070, 163.958"


def arpa_agreement(data):
    need_module("kenlm")
    import kenlm

    model = lmexplorer.train(spaced(data.treebank("train")), "katz")
    write_arpa(model, path := data.scratch / "katz.arpa")
    score, lines = (
        model.evaluate(data.treebank("test")),
        data.treebank("test").read_text("utf-8").splitlines(),
    )
    theirs = 10 ** (-sum(map(kenlm.Model(str(path)).score, lines)) / score.tokens)
    yield "Our Katz trigram, exported as ARPA", f"{score.perplexity:.3f}", f"kenlm reads it as {theirs:.3f}"


ALL = (perplexities, novel_perplexity, arpa_agreement)
