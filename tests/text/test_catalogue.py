import hashlib
import io
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lmexplorer.core.errors import Cancelled, UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.text import catalogue
from lmexplorer.text.concordance import ngram_matches
from lmexplorer.text.loading import Source, load_corpus, load_documents, preview
from lmexplorer.text.options import Reading
from tests.helpers import Impatient

with zipfile.ZipFile(_data := io.BytesIO(), "w") as _archive:
    _archive.writestr("set/train.txt", "red fox runs\n" * 20_000)
    _archive.writestr("set/dev.txt", "blue fox\n")
ARCHIVE = _data.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", len(ARCHIVE))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A server on loopback, whose one corpus is the whole catalogue."""
    monkeypatch.setenv("LMEXPLORER_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.body, server.requests = 200, ARCHIVE, 0
        server.entry = replace(
            catalogue.entry("toy"),
            url=f"http://127.0.0.1:{server.server_port}/",
            size=len(ARCHIVE),
            sha256={"set.zip": hashlib.sha256(ARCHIVE).hexdigest()},
            train="set.zip/set/train.txt",
            dev="set.zip/set/dev.txt",
        )
        monkeypatch.setattr(catalogue, "entries", lambda: (server.entry,))
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


class Recorder(Monitor):
    def __init__(self):
        self.reports = []

    def progress(self, fraction, message=""):
        self.reports.append((fraction, message))


def test_a_download_reports_progress_and_is_cached(server, tmp_path):
    assert "will be downloaded" in preview(Source(key="toy"), Reading()).notices[0]
    assert (server.entry.needs_download, server.requests) == (True, 0)
    corpus = load_corpus(Source(key="toy"), monitor=(recorder := Recorder()))
    assert (len(corpus.train), corpus.words("dev")) == (80_000, ["blue", "fox", "</s>"])
    fractions = [fraction for fraction, _ in recorder.reports]
    assert fractions == sorted(fractions)
    assert len({fraction for fraction, message in recorder.reports if "Downloading" in message}) > 2
    assert server.entry.cached
    assert catalogue.cache_folder().is_relative_to(tmp_path)
    load_corpus(Source(key="toy"))
    assert server.requests == 1


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [(200, ARCHIVE[:1000], "cut off"), (200, ARCHIVE[::-1], "checksum"), (404, b"", "404")],
    ids=["cut", "corrupt", "missing"],
)
def test_a_failed_download_leaves_nothing_and_can_be_tried_again(server, status, body, message):
    server.status, server.body = status, body
    with pytest.raises(UserError, match=message):
        catalogue.fetch(server.entry)
    assert not list(catalogue.cache_folder().glob("*"))
    server.status, server.body = 200, ARCHIVE
    assert catalogue.fetch(server.entry)["dev"].read_text() == "blue fox\n"


def test_a_damaged_cache_is_fetched_again(server):
    catalogue.fetch(server.entry)
    (catalogue.cache_folder() / "set.zip").write_bytes(b"damaged")
    assert catalogue.fetch(server.entry)["dev"].read_text() == "blue fox\n"
    assert server.requests == 2


def test_a_download_can_be_cancelled(server):
    with pytest.raises(Cancelled):
        catalogue.fetch(server.entry, Impatient())
    assert not list(catalogue.cache_folder().glob("*"))


def test_every_entry_is_complete():
    for entry in catalogue.entries():
        if entry.remote:
            assert entry.size > 0
            assert "Model-written" not in entry.credit
            assert {name.partition("/")[0] for name in (entry.train, entry.dev, entry.test) if name} == set(
                entry.sha256
            )
        else:
            assert preview(Source(key=entry.key), entry.reading).sentences
    with pytest.raises(UserError, match="no corpus 'x'"):
        catalogue.entry("x")


def test_the_first_corpus():
    documents = load_documents(Source(key=catalogue.FIRST), Reading())
    assert len(documents) == 110
    assert (documents[0].name, documents[-1].label) == ("Washington 1790", "Republican")
    for aside in ("[", "Audience member", "\nThe President. ", "\nRep. "):
        assert not any(aside in document.text for document in documents)
    federalist = load_corpus(Source(key=catalogue.FIRST), Reading(categories=("federalist",)))
    assert federalist.text.written.names == [f"Adams {year}" for year in range(1797, 1801)]


@pytest.mark.parametrize(
    ("key", "counts"),
    [
        ("big-dog", {"the big dog": 4, "the pig": 7, "pig dog": 0}),
        ("francisco", {"francisco": 8, "san francisco": 8, "glasses": 5}),
        ("colours", {"blue glasses": 5, "green shoes": 5, "blue shoes": 0}),
    ],
)
def test_teaching_corpora_make_their_point(key, counts):
    corpus = load_corpus(Source(key=key))
    assert {words: len(ngram_matches(corpus, corpus.vocabulary.context(words))) for words in counts} == counts


def test_the_2005_inaugural_keeps_its_dashes(tmp_path, monkeypatch):
    with zipfile.ZipFile(path := tmp_path / "inaugural.zip", "w") as archive:
        archive.writestr("inaugural/2005-Bush.txt", b"We waited\xa1Xand the town\xa1\xa6s bells rang.")
    monkeypatch.setattr(catalogue, "fetch", lambda *_: {"train": path})
    (address,) = load_documents(Source(key="inaugural"), catalogue.entry("inaugural").reading)
    assert address.text == "We waited—and the town’s bells rang."
