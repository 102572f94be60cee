"""Words with tags, in columns or after slashes."""

import pytest

from tests.text.readers.samples import lines

COLUMNS = {
    "bioes.txt": "Ann\tS-PER\nsees\tO\nNew\tB-LOC\nYork\tE-LOC\n\nBo\tS-PER\nstays\tO\n",
    "bilou.tsv": "Ann\tU-PER\nsees\tO\nNew\tB-LOC\nYork\tL-LOC\n\t\nBo\tU-PER\nstays\tO\n",
    "comments.txt": "# id 1\n# text = Ann sees\nAnn B-PER\nsees O\nNew B-LOC\nYork I-LOC\n"
    "\n# id 2\nBo B-PER\nstays O\n",
    "speech.txt": "Ann NNP\nsees VBZ\nNew NNP\nYork NNP\n\nBo NNP\nstays VBZ\n",
    "universal.tsv": "Ann\tPROPN\nsees\tVERB\nNew\tPROPN\nYork\tPROPN\n\nBo\tPROPN\nstays\tVERB\n",
    "numbered.txt": "#\tsource\t2009\n1\tAnn\tB-PER\n2\tsees\tO\n3\tNew\tB-LOC\n"
    "4\tYork\tI-LOC\n\n1\tBo\tO\n2\tstays\tO\n",
    "tag-first.txt": "B-PER\tAnn\nO\tsees\nB-LOC\tNew York\n\nB-PER \t Bo\nO\tstays\n",
    "named.conll": "Ann x\nsees y\nNew x\nYork x\n\nBo x\nstays y\n",
    "x.txt": "\n".join(
        "".join(f"{i}\t{word}\t_\tN\tN\t_\t0\tROOT\t_\t_\n" for i, word in enumerate(sentence.split(), 1))
        for sentence in ("Ann sees New York", "Bo stays")
    ),
    "penn.txt": "Ann/NNP sees/VBZ New/NNP York/NNP\nBo/NNP stays/VBZ\n",
}


@pytest.mark.parametrize("name", COLUMNS)
def test_only_the_words_are_read(name, write):
    assert lines(write(name, COLUMNS[name])) == ["Ann sees New York", "Bo stays"]


def test_a_hashtag_is_a_word(write):
    assert lines(write("a.txt", "#tea\tO\nat\tO\n#\tO\nten\tB-TIME\n")) == ["#tea at # ten"]


@pytest.mark.parametrize(
    "text",
    [
        "C/E G/B D/A\nAm/G F/A Bb/D",
        "he/she his/her and/or\nyes/no on/off up/down",
        "usr/bin src/main docs/index",
        "GOOD MORNING\nSIT DOWN\n\nTHANK YOU\nGO HOME",
        "hello there\nthank you\n\ngood night\nsleep well",
        "vitamin B\nplan B\nso do I\nrow B",
    ],
)
def test_text_that_only_looks_tagged_is_kept(text, write):
    assert lines(write("a.txt", text)) == [line for line in text.split("\n") if line]


def test_a_labelled_table_is_not_taken_for_columns_of_tags(write):
    assert lines(write("a.tsv", "text\tlabel\ngood\tPOS\nbad\tNEG\n\nfine\tPOS\n")) == ["good", "bad", "fine"]
