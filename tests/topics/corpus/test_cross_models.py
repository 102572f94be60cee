import pytest

import lmexplorer as lm

FARM = "".join(f"The red fox ran to Ann’s barn on day {n}.\n" for n in range(100))
SEA = "".join(f"the grey whale swam to the reef in year {n % 7}, {n}\n" for n in range(100))


@pytest.fixture(scope="module")
def corpora():
    return [lm.corpus_from(text, dev=0.2, sentences="lines") for text in (FARM, SEA)]


def test_the_matrix_has_each_models_bits_per_character_on_held_out_text(corpora):
    models = [lm.train(corpus, "modified-kneser-ney", order=3) for corpus in corpora]
    for row, corpus in zip(lm.plot.cross_models(corpora).values, corpora, strict=True):
        assert row == pytest.approx([model.score(corpus.dev).bits_per_character for model in models])


@pytest.mark.parametrize("order", [2, 4])
def test_the_parts_add_up_to_the_gap(corpora, order):
    (own, other), _ = lm.plot.cross_models(corpora).values
    by_word, by_phrase = lm.plot.cross_models(corpora, show="gap", order=order).figures
    for plot in (by_word, by_phrase):
        assert sum(plot.to_table().column("Bits per character")) == pytest.approx(other - own)
    assert by_word.y.categories[0] == "ann's"
    assert "<s> the red" in by_phrase.to_table().column("N-gram") or order == 2


def test_typical_sentences_are_quoted_exactly_even_with_no_dev_part():
    corpora = [lm.corpus_from(text, sentences="lines") for text in (FARM, SEA)]
    table = lm.plot.cross_models(corpora, show="sentences")
    assert table.rows[0]["Sentence"] in FARM.splitlines() and table.rows[-1]["Sentence"] in SEA.splitlines()
    assert min(table.column("Gain")) > 0


def test_a_text_too_short_to_divide_is_refused(corpora):
    with pytest.raises(lm.UserError, match="too short"):
        lm.plot.cross_models([corpora[0], lm.corpus_from("One line.")])


def test_italics_are_put_down_to_the_typesetter(corpora):
    pair = [lm.corpus_from(FARM.replace("red", "_red_"), dev=0.2, sentences="lines"), corpora[1]]
    (own, other), _ = lm.plot.cross_models(pair).values
    for plot in lm.plot.cross_models(pair, show="gap").figures:
        assert not any("_" in name for name in plot.y.categories)
        assert sum(plot.to_table().column("Bits per character")) == pytest.approx(other - own)
