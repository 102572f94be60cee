from collections import Counter
from fnmatch import fnmatchcase

import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.topics.corpus.concordance_figure import Search, lines
from lmexplorer.topics.corpus.laws_figure import laws
from lmexplorer.topics.corpus.ngrams_figure import NgramOptions, ngrams
from lmexplorer.topics.corpus.overview_figure import overview
from lmexplorer.topics.corpus.tokens_figure import PreviewOptions, preview
from tests.helpers import TOY, corpus_of, random_text


def cells(table):
    return [[column.text(row) for column in table.columns] for row in table.row_numbers]


@pytest.mark.parametrize("find", ["", "w1", "w1* w2*", "<s> * w3", "* </s>", "nothing"])
def test_the_ngram_table_agrees_with_a_plain_search(find):
    text, wanted = random_text(2, 150), find.split()
    padded = [f"<s> {line} </s>".split() for line in text.splitlines()]
    counts = Counter(tuple(s[i : i + 3]) for s in padded for i in range(len(s) - 2))
    expected = {
        " ".join(gram): count
        for gram, count in counts.items()
        if any(all(map(fnmatchcase, gram[i:], wanted)) for i in range(4 - len(wanted)))
    }
    table, _ = ngrams(corpus_of(text), NgramOptions(3, find))
    assert {gram: int(count) for gram, count, _ in cells(table)} == expected
    assert table.columns[1].values.tolist() == sorted(expected.values(), reverse=True)
    for row in table.row_numbers[:20]:
        key = table.columns[2].keys[row]
        p = key.named_model.model.distribution_after(table.keys[row].ngram[:-1])[key.word]
        assert table.columns[2].values[row] == pytest.approx(p)


def test_a_search_is_read_like_the_text():
    words, letters = corpus_of("Who? The Cat?\nthe cats", "words"), corpus_of("ab ab", "characters")
    assert [row[0] for row in cells(ngrams(words, NgramOptions(2, "Cat?"))[0])] == ["cat ?"]
    assert len(cells(ngrams(words, NgramOptions(1, "CAT*"))[0])) == 2
    assert cells(ngrams(letters, NgramOptions(2, "b "))[0]) == [["b▁", "1", "0.500"]]
    with pytest.raises(UserError, match="at least 3"):
        ngrams(words, NgramOptions(2, "a b c"))


def test_a_rare_word_has_its_own_lines_and_not_those_of_every_unknown():
    corpus = corpus_of(TOY, min_count=2)
    assert cells(lines(corpus, Search("hen"), "")) == [["red", "hen", "runs"]]
    assert len(cells(lines(corpus, Search("<unk>"), ""))) == 3
    assert len(cells(lines(corpus, Search(), "<s> red"))) == 2
    assert lines(corpus, Search("owl"), "").title.startswith("“owl” never occurs")
    for search in (Search(), Search("red", "dev"), Search("runs </s> blue")):
        with pytest.raises(UserError):
            lines(corpus, search, "")


def test_the_overview_and_the_preview_show_what_became_unknown():
    corpus = corpus_of(TOY, min_count=2)
    sizes, unknown = overview(corpus)
    assert cells(sizes) == [["train", "3", "12", "6", "3", "25.0%"]]
    assert sorted(cells(unknown.figures[0])) == [["blue", "1"], ["hen", "1"], ["sleeps", "1"]]
    last = preview(corpus, PreviewOptions(sentence=99))
    assert last.tokens == ("<s>", "red", "hen→<unk>", "runs", "</s>", "\n")
    bare = preview(corpus_of(TOY, start=False, end=False), PreviewOptions(sentence=3))
    assert bare.tokens == ("red", "hen", "runs", "\n")


def test_an_exported_concordance_has_every_line():
    table = lines(corpus_of("red fox\n" * 620), Search("fox"), "")
    assert (len(table), len(table.to_table())) == (500, 620)


def test_the_data_of_zipfs_law_has_every_word():
    by_rank, _ = laws(corpus_of(" ".join(f"w{i}" for i in range(900)))).figures
    assert len(set(by_rank.to_table().column("Word"))) == 900
