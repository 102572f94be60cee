import gzip
import math
import random
import re

import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.models import registry
from lmexplorer.models.ngram import arpa_reader, arpa_writer
from lmexplorer.models.ngram.arpa_writer import write_arpa
from tests.helpers import TOY, corpus_of, ids_of, random_text, trained
from tests.models.ngram.plain import NORMALISED

SMALL = """\\data\\
ngram 1=5
ngram 2=3
ngram 3=1

\\1-grams:
-1.5\t<unk>
-0.6\t</s>
-99\t<s>\t-0.3
-0.5\tcafé\t-0.2
-0.4\tnoir\t0.1

\\2-grams:
-0.25\t<s> café\t-0.05
-0.35\tcafé noir\t-0.7
-0.45\tnoir </s>

\\3-grams:
-0.125\t<s> café noir

\\end\\
"""
SCORES = {
    "café noir": [-0.25, -0.125, -0.7 - 0.45],
    "noir thé café": [-0.3 - 0.4, 0.1 - 1.5, -0.5, -0.2 - 0.6],
}


@pytest.fixture
def load(tmp_path):
    def load(content, name="model.arpa"):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return registry.load_model(path)

    return load


def log10(model, line):
    return model.log_probs(ids_of(model, line)) * math.log10(2)


def plain_log10(arpa, sentence):
    """Score by the format's definition, from a dictionary of its lines."""
    lines = [line.split("\t") for line in arpa.splitlines() if "\t" in line]
    entries = {tuple(f[1].split(" ")): (float(f[0]), float(f[2]) if f[2:] else 0) for f in lines}

    def score(ngram):
        return (
            entries[ngram][0] if ngram in entries else entries.get(ngram[:-1], (0, 0))[1] + score(ngram[1:])
        )

    words = ("<s>", *(w if (w,) in entries else "<unk>" for w in sentence.split()), "</s>")
    return [score(words[: i + 1]) for i in range(1, len(words))]


@pytest.mark.parametrize(
    "content",
    [
        SMALL,
        SMALL.replace("\n", "\r\n"),
        "\ufeff" + SMALL,
        SMALL.encode("utf-16"),
        "Data begin at \\data\\\n\\1-grams:\nand stop at \\end\\\n\n" + SMALL + "Thank you.",
        SMALL.replace("\t", "  ").replace("\n", " \n\n ").replace("=", " = ").strip(),
        SMALL.replace("<unk>", "<UNK>").replace("s>", "S>"),
        SMALL.replace(".", ","),
        SMALL.replace("-0.125", "-1.25E-1").replace("-99", "-inf"),
        SMALL.replace("-99", "0"),
        SMALL.replace("3=1", "3=1\nngram 4=0"),
        SMALL.replace("2=3", "2=5").replace("-0.45", "-0.1\t</s> <s>\n-2\tcafé noir\n-0.45"),
    ],
    ids=range(12),
)
def test_files_as_toolkits_write_them(load, content):
    model = load(content)
    for line, scores in SCORES.items():
        assert log10(model, line) == pytest.approx(scores)
    assert model.vocabulary.words == ["<unk>", "</s>", "<s>", "noir", "café"]
    assert model.distribution(ids_of(model, "noir"))[2] == 0


def test_gzip_and_saving_again(load, tmp_path):
    load(gzip.compress(SMALL.encode()), "model.arpa.gz").save(tmp_path / "model.lmx")
    model = registry.load_model(tmp_path / "model.lmx")
    assert (model.name, model.vocabulary.reading.tokens) == ("arpa", "spaces")
    assert log10(model, "café noir") == pytest.approx(SCORES["café noir"])
    working = model.working(model.vocabulary.context("café noir"), 1)
    assert [step.name.argument for step in working.steps] == ["</s> | noir", "</s> | café noir"]


def test_a_missing_unknown_word_is_announced_and_survives_export(load, tmp_path):
    model = load(SMALL.replace("1=5", "1=4").replace("-1.5\t<unk>\n", ""))
    assert log10(model, "thé")[0] == pytest.approx(-100.3)
    assert "no <unk>" in model.training.notices[0]
    write_arpa(model, tmp_path / "out.arpa")
    assert log10(registry.load_model(tmp_path / "out.arpa"), "thé")[0] == pytest.approx(-100.3)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-0.35", "oops", "line 15: “oops” is not the logarithm of a probability"),
        ("-0.35", "0.35", "line 15: “0.35” is not the logarithm of a probability"),
        ("-0.35", "nan", "line 15: “nan”"),
        ("-0.7", "1e999", "line 15: “1e999” is not the logarithm of a back-off weight"),
        ("noir </s>", "noir thé", "line 16: “thé” is not among the 1-grams"),
        ("noir </s>", "noir", "line 16: expected a log probability, 2 words"),
        ("2=3", "2=4", "line 13: there are 3 2-grams here, and the header promises 4"),
        ("2=3", "2=x", "line 3: expected “ngram 2=”"),
        ("ngram 3=1\n", "", "line 17: expected \\end\\"),
        ("\\2-grams", "\\4-grams", "line 13: expected \\2-grams:"),
        ("\\end\\", "", "line 19: the file stops before \\end\\"),
        ("ngram 1=5\nngram 2=3\nngram 3=1", "", "line 1: the header lists no n-grams"),
    ],
)
@pytest.mark.parametrize("block", [1, 1000])
def test_a_broken_file_gets_its_line_number(load, monkeypatch, block, old, new, message):
    monkeypatch.setattr(arpa_reader, "_BLOCK", block)
    with pytest.raises(UserError, match=re.escape(message)):
        load(SMALL.replace(old, new))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        (TOY, "neither an lmexplorer model nor an ARPA"),
        (bytes(range(256)) * 9, "binary"),
    ],
    ids=["empty", "text", "binary"],
)
def test_other_files(load, content, message):
    with pytest.raises(UserError, match=message):
        load(content)


def test_no_file(tmp_path):
    with pytest.raises(UserError, match="Cannot read"):
        registry.load_model(tmp_path / "missing.arpa")
    with pytest.raises(UserError, match="folder"):
        registry.load_model(tmp_path)


@pytest.mark.parametrize("name", NORMALISED)
@pytest.mark.parametrize(
    ("order", "options"), [(1, {}), (3, {"end": False}), (4, {"min_count": 20}), (2, {"conventions": "nltk"})]
)
def test_round_trip(tmp_path, monkeypatch, name, order, options):
    monkeypatch.setattr(arpa_writer, "_BLOCK", 100)
    long_words = {
        "w1": "किताब",
        "w2": "seven77",
        "w3": "eight888",
        "w4": "\\end\\",
        "w5": "x" * 41,
        "w6": "-1.5",
    }
    text, other = (
        re.sub(r"w\d+", lambda w: long_words.get(w[0], w[0]), random_text(s, 80, 15)) for s in (order, 0)
    )
    model = trained(corpus_of(text, **options), name, order=order)
    write_arpa(model, tmp_path / "out.arpa")
    imported, lines = registry.load_model(tmp_path / "out.arpa"), text + other + "owl"
    scored = model.vocabulary.scored(ids_of(model, lines))
    assert log10(imported, lines)[scored] == pytest.approx(log10(model, lines)[scored], abs=1e-6)
    assert imported.score(ids_of(imported, text)).tokens == model.score(ids_of(model, text)).tokens


def test_files_are_written_strictly(tmp_path):
    model = trained(corpus_of(TOY), "katz", order=9)
    write_arpa(model, tmp_path / "out.arpa")
    arpa = (tmp_path / "out.arpa").read_bytes().decode()
    entry = r"-?\d+\.\d+\t\S+( \S+)*(\t-?\d+\.\d+)?\n"
    assert re.fullmatch(
        rf"# .*\n\\data\\\n(ngram \d=[1-9]\d*\n){{5}}(\n\\\d-grams:\n({entry})+){{5}}\n\\end\\\n", arpa
    )
    assert plain_log10(arpa, "red owl hen runs") == pytest.approx(log10(model, "red owl hen runs"), abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_shuffled_files_with_missing_lower_orders(load, tmp_path, seed):
    rng, text = random.Random(seed), random_text(seed, 40, 6)
    write_arpa(trained(corpus_of(text), "kneser-ney", order=5), tmp_path / "full.arpa")
    sections = [
        part.splitlines()[1:] for part in (tmp_path / "full.arpa").read_text("utf-8").split("\n\n")[1:-1]
    ]
    sections = [rng.sample(lines, len(lines) // (2 if n else 1)) for n, lines in enumerate(sections)]
    arpa = "\\data\\\n" + "".join(f"ngram {n}={len(lines)}\n" for n, lines in enumerate(sections, 1))
    arpa += (
        "".join(f"\\{n}-grams:\n" + "\n".join(lines) + "\n" for n, lines in enumerate(sections, 1))
        + "\\end\\"
    )
    model = load(arpa)
    for line in (text + random_text(9, 10, 7)).splitlines():
        expected, ids = plain_log10(arpa, line), ids_of(model, line)
        assert log10(model, line) == pytest.approx(expected)
        assert np.log10(model.distribution(ids[:-1])[ids[-1]]) == pytest.approx(expected[-1])


def test_models_with_no_back_off_form_say_so(tmp_path):
    corpus = corpus_of(TOY, start=False)
    for name in ("stupid-backoff", "add-lambda", "maxent"):
        with pytest.raises(UserError, match="no back-off form"):
            write_arpa(trained(corpus, name), tmp_path / "out.arpa")
    assert not list(tmp_path.iterdir())
