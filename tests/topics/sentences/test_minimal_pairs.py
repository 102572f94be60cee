import hashlib
import json
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from scipy.stats import binomtest

import lmexplorer as lm
from lmexplorer import UserError, plot
from lmexplorer.topics.sentences import pairs_reading
from tests.helpers import corpus_of, trained


@pytest.fixture(scope="module")
def model():
    return trained(corpus_of("the dog runs\nthe dogs run\nthe dog runs"), "witten-bell", order=2)


@pytest.fixture
def folder(tmp_path):
    """Two files in BLiMP's format, and an archive of them."""
    (tmp_path / "data").mkdir()
    files = {
        "agreement": [("the dog runs", "the dog run"), ("the dogs run", "the dogs runs")],
        "order": [("dog the runs", "the dog runs")],
    }
    with zipfile.ZipFile(tmp_path / "BLiMP.zip", "w") as archive:
        for name, pairs in files.items():
            about = {"linguistics_term": name, "UID": f"{name}_1", "simple_LM_method": True}
            lines = "".join(
                json.dumps({"sentence_good": a, "sentence_bad": b} | about) + "\n" for a, b in pairs
            )
            (tmp_path / "data" / f"{name}.jsonl").write_text(lines)
            archive.writestr(f"data/{name}.jsonl", lines)
        archive.writestr("__MACOSX/data/._order.jsonl", b"\0")
    return tmp_path


def test_braces_give_the_good_sentence_first():
    table = pairs_reading.typed_pairs("{This/These} dog {runs/run}\n\nHe {/to} {/go} home\na {b/c/d}")
    assert list(table.cells[0]) == ["This dog runs", "He home", "a b", "a b"]
    assert list(table.cells[1]) == ["These dog run", "He to go home", "a c", "a d"]


@pytest.mark.parametrize("line", ["no choice", "a {b/c", "{a/b} {c/d/e}", "{a}", "{a/}"])
def test_a_bad_line_is_named(line):
    with pytest.raises(UserError, match="Line 2: "):
        pairs_reading.typed_pairs(f"a {{b/c}}\n{line}")


def test_the_lead_is_the_difference_of_the_totals_and_is_reached_word_by_word(model):
    lead = model.score("the dog run").bits - model.score("the dog runs").bits
    assert lm.pairs(model, "the dog {runs/run}").table.columns[-1].values == pytest.approx([lead])
    parting = plot.pairs(model, "the dog {runs/run}", show="parting")
    assert "“runs / run”" in parting.title
    assert [*parting.series[0].y[:2], parting.series[0].y[-1]] == pytest.approx([0, 0, lead])


def test_a_tie_earns_a_half_also_when_both_are_impossible():
    corpus = corpus_of("a b c\nc c a")
    assert lm.pairs(trained(corpus, "mle", order=1), [("a b c", "c b a"), ("c", "b")]).accuracy == 0.75
    assert lm.pairs(trained(corpus, "mle", order=2), [("b b", "a a"), ("a b c", "a a")]).accuracy == 0.75


def test_blimp_reads_from_a_file_a_folder_or_the_archive(model, folder):
    assert lm.pairs(model, folder / "data" / "agreement.jsonl").accuracy == 1
    for path in (folder / "data", folder / "BLiMP.zip"):
        result = lm.pairs(model, path)
        assert {name: each[:2] for name, each in result.groups.items()} == {
            "agreement": (2, 1),
            "order": (1, 0),
        }
        assert result.interval == pytest.approx(tuple(binomtest(2, 3).proportion_ci(method="wilson")))
        assert result.failures.column("good") == ["dog the runs"]
    assert list(lm.pairs(model, path, by="UID").groups) == ["agreement_1", "order_1"]


def test_blimp_is_downloaded_once(folder, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    data = (folder / "BLiMP.zip").read_bytes()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        url, sha256 = (
            f"http://127.0.0.1:{server.server_port}/",
            {"BLiMP.zip": hashlib.sha256(data).hexdigest()},
        )
        entry = replace(pairs_reading.BLIMP, url=url, size=len(data), sha256=sha256)
        threading.Thread(target=server.handle_request, daemon=True).start()
        assert len(pairs_reading.download_blimp(entry)) == 3
    assert len(pairs_reading.download_blimp(entry)) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [("good,bad\na b,b a\nc d,\n", "row 3, column “bad”"), ("good,worse\na b,b a\n", "no column “bad”")],
)
def test_a_bad_table_names_the_place(model, tmp_path, text, message):
    (tmp_path / "pairs.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        lm.pairs(model, tmp_path / "pairs.csv")


def test_a_group_is_one_however_its_accents_are_written(model, tmp_path):
    rows = [f"{name},the dog runs,the dog run\n" for name in ("\u00e9lision", "e\u0301lision")]
    (path := tmp_path / "pairs.csv").write_text("phenomenon,good,bad\n" + "".join(rows), "utf-8")
    assert list(lm.pairs(model, path).groups) == ["\u00e9lision"]
