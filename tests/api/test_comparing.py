"""`compare` and `sweep`."""

import pytest

import lmexplorer as lm
from lmexplorer.topics.measurements import measure
from lmexplorer.topics.perplexity import sweep_planning


def test_compare_gives_each_models_own_score(corpus, bigram, unigram):
    table = lm.compare([unigram, bigram], {"Dev": corpus, "Test": corpus.test, "Mine": ["see you soon"]})
    texts = (corpus.dev, corpus.test, "see you soon")
    expected = [model.score(text).perplexity for text in texts for model in (unigram, bigram)]
    assert table.column("Perplexity") == pytest.approx(expected)
    assert table.best is bigram and "<table" in table._repr_html_()
    assert "Top-1 accuracy" in lm.compare(bigram, "see you soon", accuracy=True).names


def test_each_model_reads_a_file_its_own_way(tmp_path):
    (path := tmp_path / "a.txt").write_bytes("The café shut. The Café opened.".encode("cp1252"))
    readings = [{}, {"case": "keep"}, {"tokens": "characters"}, {"tokens": "spaces"}]
    models = [lm.train(lm.corpus_from("the café opened.", **each), "witten-bell") for each in readings]
    table = lm.compare(models, path, encoding="cp1252")
    expected = [model.evaluate(path, encoding="cp1252").perplexity for model in models]
    assert table.column("Perplexity") == pytest.approx(expected)


def test_no_model_is_best_on_text_that_it_learned(corpus, bigram, unigram):
    with pytest.raises(lm.UserError, match="was trained on"):
        _ = lm.compare([unigram, bigram], corpus.train).best


def test_a_sweep_gives_the_models_that_training_would(corpus):
    values = [1e-5, 0.01, 1]
    table = lm.sweep(corpus, "add-lambda", "lambda", values, order=2)
    models = [lm.train(corpus, "add-lambda", order=2, lambda_=value) for value in values]
    assert table.column("Dev") == pytest.approx([model.score(corpus.dev).perplexity for model in models])
    assert table.best.settings == models[1].settings and table.best is table.best


def test_a_sweep_takes_over_the_settings_of_a_model(corpus, bigram):
    table = lm.sweep(corpus, bigram, "training_size", [0.2, 1])
    assert table.column("Dev")[1] == pytest.approx(bigram.score(corpus.dev).perplexity)


def test_a_mixture_is_swept_with_its_members(corpus, bigram):
    table = lm.sweep(corpus, "mixture", "cache_size", [10, 100], sources=[bigram])
    assert table.lowest().score(corpus.dev).perplexity == pytest.approx(min(table.column("Dev")))


def test_a_printed_table_says_what_is_doubtful(corpus, bigram):
    table = lm.compare(bigram, corpus.train)
    assert "was trained on" in str(table) and "was trained on" in table._repr_html_()
    assert "no dev text" in str(lm.sweep(lm.corpus_from("a b\nb a"), "witten-bell", values=[1]))


def test_a_sweep_with_no_dev_part_does_not_know_the_held_out_words():
    corpus = lm.corpus_from([f"we saw name{n}x today" for n in range(100)], tokens="spaces")
    plan = sweep_planning.order_sweep([])
    points = measure(plan, corpus).points
    # One of the five tokens of each sentence occurs nowhere else.
    assert {point.dev.oov_rate for point in points} == {1 / 5}


def test_a_sentence_that_the_test_part_shares_with_training_is_counted_and_the_models_are_ranked():
    lines = [f"we saw name{n}x today" if n % 4 else "thank you" for n in range(200)]
    corpus = lm.corpus_from(lines, test=0.2, tokens="spaces")
    models = [lm.train(corpus, "witten-bell", order=order) for order in (1, 2)]
    table = lm.compare(models, corpus.test)
    shared = list(corpus.parts["test"].written).count("thank you")
    assert f"{shared} of {len(corpus.parts['test'])} in Text" in table.subtitle and shared
    assert table.best is models[1]


def test_a_list_of_files_is_compared_by_their_names(bigram, tmp_path):
    texts = {"one.txt": "see you", "a/test.txt": "call me", "b/test.txt": "see you soon"}
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    table = lm.compare(bigram, [tmp_path / name for name in texts])
    assert table.column("Text") == ["one.txt", str(tmp_path / "a/test.txt"), str(tmp_path / "b/test.txt")]
    assert table.column("Perplexity") == pytest.approx([bigram.score(t).perplexity for t in texts.values()])


def test_a_summary_fits_a_page_and_its_numbers_are_not_broken(corpus, bigram, unigram):
    whole, summary = (lm.compare([unigram, bigram], corpus, show=show) for show in ("all", "summary"))
    assert len(summary.names) <= 10 < len(whole.names) and summary.best is bigram
    assert summary.column("Perplexity") == whole.column("Perplexity")
    assert 'nowrap">best<' in summary._repr_html_()
