"""The numbers in the manual's worked examples follow from each other, and are those that the models give."""

import math
import re
from fractions import Fraction
from pathlib import Path

import pytest
from huggingface_hub import try_to_load_from_cache
from pytest import approx

import lmexplorer
from lmexplorer.manual.pages import section_at, table_rows
from lmexplorer.models.explaining.terms import quantities


@pytest.fixture
def corpus():
    return lmexplorer.catalogue_corpus("toy")


def example(file, anchor="a-worked-example"):
    text = section_at(f"{file}#{anchor}").text
    return " ".join(text.split()), table_rows(text)


def number(text):
    return float(text.replace("−", "-"))


def product(text):
    return math.prod(Fraction(factor) for factor in text.split("×"))


def probability(model, context, word):
    return model.explain(context, word).probability


def shown_under_why(model, context, word):
    steps = model.explain(context, word).working.steps
    return [float(each.value) for step in steps for each in quantities(step.expression)]


def test_ngrams(corpus):
    text, rows = example("ngrams.md")
    models = {
        "Unsmoothed": lmexplorer.train(corpus, "mle", order=2),
        "Add-one": lmexplorer.train(corpus, "add-lambda", order=2),
    }
    assert len(rows) == 4
    for sentence, name, factors, result in rows:
        words = sentence.split()
        given = [
            probability(models[name], " ".join(words[:n]), word) for n, word in enumerate([*words, "</s>"])
        ]
        assert given == approx([float(Fraction(each)) for each in factors.split("×")])
        assert product(factors) == Fraction(result)
    score = models["Unsmoothed"].score("red fox runs")
    assert f"2^({score.bits:.3f} / {score.tokens}) = {score.perplexity:.3f}" in text


def test_maximum_entropy(corpus):
    text, rows = example("maxent.md")
    unigram, bigram, score, exponential, z, p = (number(row[2]) for row in rows)
    assert (score, exponential, p) == approx((unigram + bigram, math.exp(score), exponential / z), rel=0.003)
    model = lmexplorer.train(corpus, "maxent", order=2, l2=1)
    shown = shown_under_why(model, "red", "fox")
    for value in (unigram, bigram, score, z):
        assert approx(value, rel=0.002) in shown
    assert probability(model, "red", "fox") == approx(p, abs=0.0005)
    assert f"1 − {2 * p:.3f} = {bigram}" in text


def test_feed_forward_and_lstm(corpus):
    text, rows = example("neural.md")
    model = lmexplorer.train(corpus, "feedforward", size=2, window=1)
    z = number(re.search(r"Z = [\d.+ ]+ = ([\d.]+),", text)[1])
    assert [row[0] for row in rows] == ["fox", "hen"]
    for word, *cells in rows:
        match, bias, logit, exponential, p = map(number, cells)
        assert (logit, exponential, p) == approx((match + bias, math.exp(logit), exponential / z), abs=0.006)
        shown = shown_under_why(model, "red", word)
        for value in (match, bias, logit, z):
            assert approx(value, abs=0.02) in shown
    assert probability(model, "red fox", "runs") == approx(probability(model, "blue fox", "runs"))
    lstm = lmexplorer.train(corpus, "lstm")
    assert min(probability(lstm, "red fox", "runs"), probability(lstm, "blue fox", "sleeps")) > 0.9


def test_attention(corpus):
    _, rows = example("neural.md", "a-worked-example-of-attention")
    model = lmexplorer.train(corpus, "transformer", layers=1, heads=1)
    assert len(rows) == 2
    for context, *weights, following in rows:
        last_row = lmexplorer.plot.attention(model, context).to_table().column("Attention")[-3:]
        assert list(last_row) == approx([number(each) for each in weights], abs=0.02)
        assert model.predict(context, top=1)[0][0] == following


def test_mixture(corpus):
    _, rows = example("mixtures.md")
    members = [lmexplorer.train(corpus, "mle", order=order) for order in (2, 1)]
    mixture = lmexplorer.train(corpus, "mixture", sources=members, cache="none", weights=(3, 1))
    assert len(rows) == 2
    for context, word, bigram, unigram, working in rows:
        terms, result = working.split("=")
        assert sum(map(product, terms.split("+"))) == Fraction(result)
        written = [float(Fraction(each)) for each in (bigram, unigram, result)]
        assert [probability(each, context, word) for each in (*members, mixture)] == approx(written)


def test_the_sums_of_the_pretrained_example():
    text, rows = example("pretrained.md")
    bits = [number(row[2]) for row in rows]
    assert bits == approx([-math.log2(number(row[1])) for row in rows], abs=0.01)
    assert f"{sum(bits):.1f} / 15 = {sum(bits) / 15:.1f}" in text


def test_gpt2_gives_them_where_it_has_been_downloaded():
    weights = try_to_load_from_cache("openai-community/gpt2", "model.safetensors")
    if not isinstance(weights, str):
        pytest.skip("GPT-2 is not on this computer")
    model, (_, rows) = lmexplorer.load_model(Path(weights).parent), example("pretrained.md")
    table = lmexplorer.plot.surprisal([model], "The cat purred", by="tokens").to_table()
    assert list(table.column("Surprisal (bits)")) == approx([number(row[2]) for row in rows], abs=0.006)
    assert model.score("The cat purred").bits_per_character == approx(2.5, abs=0.005)
