"""ARPA files as they pass between toolkits."""

import bz2
import gzip
import lzma
import math
import random
from pathlib import Path

import numpy as np
import pytest

import lmexplorer
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import bundled
from lmexplorer.models.ngram.arpa_fields import Fields, WordIds
from lmexplorer.models.ngram.arpa_format import is_arpa_name
from lmexplorer.models.ngram.arpa_reader import read_arpa
from lmexplorer.models.ngram.arpa_writer import write_arpa
from tests.helpers import TOY, corpus_of, trained
from tests.models.ngram.test_arpa import SCORES, SMALL, log10

MESSAGES = bundled("corpora") / "messages.txt"
# Made by KenLM 0.3.0:  lmplz -o 3 -S 50M < corpora/messages.txt | gzip -9n
KENLM = Path(__file__).parent / "data" / "messages-kenlm.arpa.gz"


@pytest.fixture
def read(tmp_path):
    def read(content):
        (path := tmp_path / "model.arpa").write_bytes(content)
        return read_arpa(path)

    return read


def entries(arpa):
    lines = [line.split("\t") for line in arpa.decode().splitlines() if "\t" in line]
    return {fields[1]: (float(fields[0]), float(fields[2]) if fields[2:] else 0) for fields in lines}


def test_modified_kneser_ney_equals_kenlm_in_every_ngram(tmp_path):
    corpus = lmexplorer.load_corpus(MESSAGES, tokens="spaces", min_count=1)
    write_arpa(trained(corpus, "modified-kneser-ney", order=3), tmp_path / "ours.arpa")
    ours, theirs = (
        entries((tmp_path / "ours.arpa").read_bytes()),
        entries(gzip.decompress(KENLM.read_bytes())),
    )
    assert ours.keys() == theirs.keys() and len(ours) > 3000
    # <s> is never predicted: KenLM writes 0 for its probability, and we write -99.
    assert ours.pop("<s>")[1] == pytest.approx(theirs.pop("<s>")[1], abs=1e-6)
    assert np.array([ours[ngram] for ngram in theirs]) == pytest.approx(
        np.array([*theirs.values()]), abs=1e-6
    )


@pytest.mark.parametrize("first_line", [b"iARPA", b"qARPA 3 256 256 256", b"\niARPA\r"])
def test_irstlm_files_are_refused(read, first_line):
    with pytest.raises(UserError, match="compile-lm --text=yes"):
        read(first_line + b"\n\n" + SMALL.encode())


@pytest.mark.parametrize("inside", "\xa0\x0c\x0b\x1f\x85\u2028\u3000")
def test_only_spaces_and_tabs_part_the_words_of_a_file(read, inside):
    model = read(SMALL.replace("noir", f"no{inside}ir").encode())
    assert model.vocabulary.words[3:] == [f"no{inside}ir", "café"]
    assert model.log_probs(np.array([4, 3, 1])) * math.log10(2) == pytest.approx(SCORES["café noir"])


def test_a_stray_byte_changes_only_its_own_word(read):
    model = read(SMALL.encode().replace(b"noir", b"no\xebl"))
    assert log10(model, "café noël") == pytest.approx(SCORES["café noir"])
    assert "“noël”" in model.training.notices[0]


def test_a_stray_spelling_does_not_replace_the_proper_one(read):
    model = read(SMALL.encode().replace(b"noir", b"caf\xe9"))
    assert log10(model, r"café caf\xe9") == pytest.approx(SCORES["café noir"])


def test_a_whole_file_in_a_legacy_encoding(read):
    words = [
        "вчера",
        "мы",
        "долго",
        "гуляли",
        "по",
        "старому",
        "городу",
        "и",
        "потом",
        "пили",
        "горячий",
        "чай",
        "дома",
        "у",
        "нашей",
        "бабушки",
    ]
    lines = "".join(f"-1.2\t{word}\n" for word in words)
    model = read(f"\\data\\\nngram 1={len(words)}\n\n\\1-grams:\n{lines}\n\\end\\\n".encode("cp1251"))
    assert model.vocabulary.words[3:] == words


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".BZ2", bz2), (".xz", lzma)])
def test_an_export_is_compressed_as_its_name_says(tmp_path, suffix, module):
    model, packed = trained(corpus_of(TOY), "witten-bell"), tmp_path / f"m.arpa{suffix}"
    write_arpa(model, tmp_path / "m.arpa")
    write_arpa(model, packed)
    assert module.decompress(packed.read_bytes()) == (tmp_path / "m.arpa").read_bytes()
    assert read_arpa(packed).order == 3


def test_names_that_mean_arpa():
    assert all(map(is_arpa_name, ["m.arpa", "a/M.ARPA.GZ", "m.lm", "m.lm.xz", Path("m.arpa.bz2")]))
    assert not any(map(is_arpa_name, ["m.lmx", "m.gz", "arpa", "m.arpa/text.txt", "m.arpa.txt"]))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"case": "keep", "sentences": "lines"},
        {"tokens": "characters"},
        {"conventions": "nltk"},
        {"conventions": "textbook", "min_count": 2},
        {"conventions": "textbook", "min_count": 1},
        {"start": False, "end": False},
    ],
    ids=str,
)
def test_an_export_reads_back_as_it_was_trained(tmp_path, options):
    (prose := tmp_path / "prose.txt").write_text(
        "I am on my way, Sam. See you soon! “Are YOU home?”", "utf-8"
    )
    model = trained(lmexplorer.load_corpus(MESSAGES, **options), "witten-bell")
    write_arpa(model, tmp_path / "m.arpa")
    back = read_arpa(tmp_path / "m.arpa")
    assert back.vocabulary.comparable(model.vocabulary)
    assert back.evaluate(prose).perplexity == pytest.approx(model.evaluate(prose).perplexity)
    contexts = [each.vocabulary.context("See YOU") for each in (back, model)]
    assert back.distribution(contexts[0]) == pytest.approx(model.distribution(contexts[1]))


@pytest.mark.parametrize("options", [b"{", b"{}", b'{"reading": {"tokens": "?"}, "conventions": {}}'])
def test_a_damaged_options_line(read, options):
    with pytest.raises(UserError, match="Delete that line"):
        read(b"# lmexplorer " + options + b"\n" + SMALL.encode())


def test_numbers_are_read_as_python_reads_them():
    rng = random.Random(0)
    texts = [f"{-rng.expovariate(0.3):.{rng.randrange(20)}f}" for _ in range(2000)]
    texts += ["0", "-0", "7", "-1.", "0.25", "-1.5e-3", "-0.123456789e1", "-inf"]
    wrong = ["-", "-1.2x", "-1.:", "-x.1", "-1.23456789/", "-1.2é", "1.2.3"]
    numbers = Fields(" ".join(texts + wrong).encode()).numbers(np.arange(len(texts + wrong)))
    assert numbers[: len(texts)] == pytest.approx([float(text) for text in texts], rel=1e-15)
    assert np.isnan(numbers[len(texts) :]).all()


def test_words_are_told_apart_by_every_byte():
    words = [b"a" * length + end for length in range(20) for end in (b"b", b"c")]
    ids = {word: i for i, word in enumerate(words[::3])}
    found = WordIds(ids).of(Fields(b" ".join(words)), np.arange(len(words)))
    assert found.tolist() == [ids.get(word, -1) for word in words]


@pytest.mark.parametrize("inside", "\xa0\u202f\u3000\x85\u2028")
def test_a_text_is_split_as_kenlm_splits_it(read, tmp_path, inside):
    model = read(SMALL.replace("noir", f"no{inside}ir").encode())
    (text := tmp_path / "text.txt").write_text(f"café\t\fno{inside}ir\n", "utf-8")
    assert model.evaluate(text).perplexity == pytest.approx(10 ** (-sum(SCORES["café noir"]) / 3))
