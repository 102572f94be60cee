import gzip
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

import lmexplorer as lm
from lmexplorer import UserError, plot
from lmexplorer.core.monitor import SILENT, NoticeList
from lmexplorer.figures.records import figure_from_record, figure_record
from lmexplorer.topics.sentences import scores
from tests.helpers import corpus_of, random_text, trained
from tests.models.ngram.test_arpa_exchange import KENLM, entries

SAM = ["I am Sam", "Sam I am", "I am Sam", "I do not like green eggs and Sam"]


@pytest.fixture(scope="module")
def sam():
    return lm.train(lm.corpus_from(SAM, conventions="textbook"), "add-lambda", order=2, lambda_=1)


@pytest.fixture(scope="module")
def messages():
    return lm.load_corpus("corpora/messages.txt")


@pytest.fixture(scope="module")
def trigram(messages):
    return lm.train(messages, "witten-bell")


@pytest.fixture
def file(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


def test_each_word_has_the_textbooks_fraction(sam):
    table = sam.surprisal(["I am Sam"])
    assert table.column("word") == ["I", "am", "Sam", "</s>"]
    assert table.column("position") == [1, 2, 3, 4]
    fractions = [Fraction(4, 15), Fraction(4, 15), Fraction(3, 14), Fraction(4, 15)]
    assert table.column("bits") == pytest.approx([-math.log2(each) for each in fractions])
    factors = plot.surprisal(sam, "<s> I am Sam </s>", show="factors")
    assert factors.column("History") == ["<s>", "i", "am", "sam", ""]
    assert factors.column("Probability") == [*map(str, fractions), str(math.prod(fractions))]


def test_totals_equal_those_of_kenlms_own_model(messages):
    listed = entries(gzip.decompress(KENLM.read_bytes()))

    def log10(words):
        if (ngram := " ".join(words)) in listed:
            return listed[ngram][0]
        return listed.get(" ".join(words[:-1]), (0, 0))[1] + log10(words[1:])

    sentences, expected = ["See you soon.", "I am at the zoo now", "you the I"], []
    for sentence in sentences:
        words = ["<s>", *(word if word in listed else "<unk>" for word in sentence.split()), "</s>"]
        expected.append(sum(log10(words[max(stop - 3, 0) : stop]) for stop in range(2, len(words) + 1)))
    assert expected == pytest.approx([-4.179471, -10.409250, -6.980632], abs=1e-5)  # by the kenlm module
    ours = lm.train(
        lm.load_corpus("corpora/messages.txt", tokens="spaces", min_count=1), "modified-kneser-ney"
    )
    for model in (lm.load_model(KENLM), ours):
        rows = model.surprisal(sentences, "sentence").rows
        totals = [(row["spelling_bits"] - row["bits"]) * math.log10(2) for row in rows]
        assert totals == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("tokens", ["words", "characters", "subwords", "spaces"])
def test_words_line_up_and_add_up_under_any_tokens(tokens, monkeypatch):
    monkeypatch.setattr(scores, "_LARGE_BATCH", 2)
    model = lm.train(lm.load_corpus("corpora/messages.txt", tokens=tokens), "witten-bell")
    stimuli = ["See you, “Zoë”!", "It's late.  Call me\nnow.", "你好。我是 here", "a"]
    rows = model.surprisal(stimuli).rows
    totals = model.surprisal(stimuli, "sentence").column("bits")
    for number, stimulus in enumerate(stimuli):
        own = [row for row in rows if row["sentence"] == number + 1]
        assert [row["word"] for row in own] == [*stimulus.split(), "</s>"]
        assert sum(row["bits"] for row in own) == pytest.approx(totals[number])
        assert totals[number] == pytest.approx(model.score(stimulus.replace("\n", " ")).bits)
    assert ("bits_corrected" in rows[0]) == (tokens == "subwords")


def test_the_correction_moves_the_bits_of_a_space_back_to_the_word_before_it():
    model = lm.train(lm.load_corpus("corpora/messages.txt", tokens="subwords", merges=100), "witten-bell")
    starts = np.array([word.startswith("▁") or word == "</s>" for word in model.vocabulary.words])

    def mass_after(text):
        return math.log2(model.distribution(model.vocabulary.context(text))[starts].sum())

    row = model.surprisal(["see you later today"]).rows[2]
    assert row["bits_corrected"] == pytest.approx(
        row["bits"] - mass_after("see you later") + mass_after("see you")
    )


def test_a_stimulus_starts_afresh_and_running_text_does_not():
    corpus = corpus_of(random_text(0, sentences=40), dev=0.2)
    cache = lm.train(
        corpus, "mixture", sources=[trained(corpus, "witten-bell")], cache="words", weights=(1, 1)
    )
    line = " ".join(corpus.vocabulary.words[3:6])
    first, second = cache.surprisal([line, line], "sentence").column("bits")
    assert first == second
    running = cache.surprisal(f"{line}\n{line}", "sentence").column("bits")
    assert running[0] == pytest.approx(first) and running[1] < first


def test_an_unknown_word_is_marked_and_pays_for_its_spelling(trigram):
    rows = trigram.surprisal(["the zyzzyva", "the table"]).rows
    assert [row["unknown"] for row in rows] == [0, 1, 0, 0, 0, 0]
    unknown = dict(trigram.predict("the", top=0))["<unk>"]
    assert rows[1]["bits"] == pytest.approx(rows[1]["spelling_bits"] - math.log2(unknown))
    assert rows[1]["bits"] > rows[4]["bits"]


def test_own_columns_come_back_unchanged_even_if_named_like_ours(trigram, file, tmp_path):
    path = file(
        'item,bits,word,code,sentence\n007,-0.5,you,+wh,"Well, see you."\n8,x,me,=SUM(A1),Call me now\n'
    )
    table = trigram.surprisal(path, "sentence")
    assert table.names[:7] == ["item", "bits", "word", "code", "sentence", "model", "bits_lm"]
    assert "word_lm" in trigram.surprisal(path).names
    table.save(tmp_path / "out.csv")
    _, first, second = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert first.startswith('007,-0.5,you,+wh,"Well, see you.",') and second.startswith("8,x,me,'=SUM(A1),")
    assert figure_from_record(figure_record(table)).rows == table.rows


def test_an_empty_cell_keeps_its_row_and_is_named(trigram, file):
    heard = NoticeList(SILENT)
    table = trigram.surprisal(file("item,sentence\n1,\n2,See you soon\n"), "sentence", monitor=heard)
    assert math.isnan(table.column("bits")[0]) and table.column("item") == ["1", "2"]
    assert "table.csv, row 2, column “sentence” is empty" in heard.notices[0]


def test_rows_of_words_come_back_in_their_order_whatever_that_is(trigram, file):
    sentences = {"1": "See you soon.", "2": "Call me later."}
    rows = [
        (who, item, n, word)
        for who in "AB"
        for item, text in sentences.items()
        for n, word in enumerate(text.split())
    ]
    rows = [
        rows[i] for i in np.random.default_rng(0).permutation(len(rows)) if rows[i] != ("B", "1", 1, "you")
    ]
    path = file("subject,item,position,word\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))
    table, whole = trigram.surprisal(path), trigram.surprisal(list(sentences.values()))
    assert [(r["subject"], r["item"], int(r["position"]), r["word"]) for r in table] == rows
    expected = {row["word"]: row["bits"] for row in whole}
    assert table.column("bits") == pytest.approx([expected[word] for *_, word in rows])
    totals = trigram.surprisal(path, "sentence")
    assert totals.names[:2] == ["item", "text"]
    assert {row["text"]: row["bits"] for row in totals} == pytest.approx(
        {text: trigram.score(text).bits for text in sentences.values()}
    )


def test_regions_follow_each_other_within_an_item(trigram, file):
    path = file("item,part,rt\n1,See you,300\n1,soon.,310\n2,Call,290\n")
    see, you, soon, end, call, _ = trigram.surprisal(["See you soon.", "Call"]).column("bits")
    table = trigram.surprisal(path, column="part", rows="words")
    assert table.column("bits") == pytest.approx([see + you, soon, call])
    assert table.column("end_bits")[1] == pytest.approx(end)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,zone,word\n1,1,a\n1,1,b\n", "row 3, column “word”: “b” has the same place"),
        ("item,zone,word\n1,1,a\n1,2,a\n1,x,b\n", "row 4, column “zone”: “x” is not the number"),
    ],
)
def test_bad_rows_are_named(trigram, file, text, message):
    with pytest.raises(UserError, match=message):
        trigram.surprisal(file(text))


def test_conditions_are_on_one_scale_for_all_models(trigram, sam, file):
    path = file("condition,sentence\na,See you\na,Call me\nb,I am\nb,Sam am\n")
    panels = plot.conditions([trigram, sam], path)
    one, other = panels.figures
    assert one.y.limits == other.y.limits and one.y.limits[1] > max(panels.to_table().column("high"))


def test_conditions_have_students_intervals(trigram, file):
    groups = {"a": ["See you", "Call me", "Love you"], "b": ["I am", "You are here"]}
    path = file("condition,sentence\n" + "".join(f"{c},{s}\n" for c, each in groups.items() for s in each))
    rows = plot.conditions(trigram, path).to_table().rows
    assert [(row["condition"], row["position"], row["n"]) for row in rows] == [
        ("a", 1, 3), ("a", 2, 3), ("b", 1, 2), ("b", 2, 2), ("b", 3, 1)
    ]  # fmt: skip
    bits = [row["bits"] for row in trigram.surprisal(groups["a"]) if row["position"] == 2]
    assert (rows[1]["low"], rows[1]["high"]) == pytest.approx(
        stats.t.interval(0.95, 2, np.mean(bits), stats.sem(bits))
    )


@pytest.mark.parametrize("conventions", ["kenlm", "textbook", "nltk"])
@pytest.mark.parametrize("name", ["mle", "add-lambda", "witten-bell"])
def test_without_an_end_symbol_each_length_sums_to_one(name, conventions):
    model = trained(corpus_of("a b b\nb a\na a", end=False, conventions=conventions), name, order=2)
    assert plot.all_strings(model, length=3).figures[1].series[0].values == pytest.approx([1, 1, 1, 3])


def test_with_an_end_symbol_the_lengths_rise_towards_one():
    _, sums = plot.all_strings(length=10, example="a; a a").figures
    assert sums.series[1].values[:-1] == pytest.approx([2 / 3 / 3**n for n in range(10)])
    assert sums.series[1].values[-1] == pytest.approx(1 - 3**-10)
    with pytest.raises(UserError, match="59,049 strings"):
        plot.all_strings(length=10, example="a b c")


def test_an_empty_sentence_column_is_not_passed_over_for_another(sam, tmp_path):
    (path := tmp_path / "stimuli.csv").write_text("item,condition,sentence\n1,easy,\n2,hard,\n")
    with pytest.raises(UserError, match="sentence"):
        sam.surprisal(path)
