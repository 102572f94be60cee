import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from lmexplorer.core.errors import Cancelled, UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.pretrained import weight_cache
from lmexplorer.models.registry import load_model
from tests.checkpoints import write_checkpoint
from tests.helpers import Listener

COMMIT = "ab" * 20


class Hub(BaseHTTPRequestHandler):
    """Serves the files of one folder as owner/tiny."""

    def do_HEAD(self):
        self.server.requests.append(self.path)
        file = self.server.folder / self.path.rpartition("/")[2]
        known = self.path.startswith("/owner/tiny/resolve/")
        data = file.read_bytes() if known and file.is_file() else b""
        self.send_response(200 if data else 404)
        if not data:
            self.send_header("X-Error-Code", "EntryNotFound" if known else "RepoNotFound")
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(data).hexdigest())
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return data

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.requests, server.cache = tmp_path / "served", [], tmp_path / "hub"
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(server.cache))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("sharded", [False, True])
def test_a_model_is_downloaded_once_and_only_its_own_files(hub, sharded):
    write_checkpoint(hub.folder, sharded=sharded)
    monitor = Listener()
    model = load_model("hf:owner/tiny", monitor)
    assert model.score("The cat").bits == load_model(hub.folder).score("The cat").bits
    assert "owner/tiny, revision abababa" in model.describe() and "may have seen" in model.describe()
    assert "from huggingface.co" in monitor.notices[0] and monitor.fractions == sorted(monitor.fractions)
    assert all(path.endswith((".json", ".safetensors")) for path in hub.requests)
    hub.requests.clear()
    load_model("hf:owner/tiny")
    load_model(f"hf:owner/tiny@{COMMIT}")
    assert not hub.requests


def test_a_saved_model_finds_its_download_but_never_starts_one(hub, tmp_path):
    write_checkpoint(hub.folder)
    load_model("hf:owner/tiny").save(tmp_path / "saved.lmx")
    hub.requests.clear()
    shutil.rmtree(weight_cache.cache_folder())
    assert load_model(tmp_path / "saved.lmx").is_available
    shutil.rmtree(weight_cache.cache_folder())
    shutil.rmtree(hub.cache)
    model = load_model(tmp_path / "saved.lmx")
    assert not model.is_available and not hub.requests
    assert f"hf:owner/tiny@{COMMIT}" in str(model.reference.missing())
    model.reference.download(SILENT)
    assert model.is_available


def test_a_cancelled_download_leaves_no_weights_and_can_be_made_again(hub):
    class Cancelling(Monitor):
        def progress(self, fraction, message=""):
            if fraction > 0:
                raise Cancelled

    write_checkpoint(hub.folder)
    with pytest.raises(Cancelled):
        load_model("hf:owner/tiny", Cancelling())
    assert not [*hub.cache.rglob("*.safetensors"), *hub.cache.rglob("*.incomplete")]
    assert load_model("hf:owner/tiny").is_available


def test_a_model_that_cannot_be_used_is_refused_before_its_weights(hub):
    write_checkpoint(hub.folder, model_type="bert")
    with pytest.raises(UserError, match="layout is bert"):
        load_model("hf:owner/tiny")
    assert all(path.endswith("config.json") for path in hub.requests)


def test_other_formats_and_unknown_names_are_refused(hub):
    (write_checkpoint(hub.folder) / "model.safetensors").rename(hub.folder / "pytorch_model.bin")
    with pytest.raises(UserError, match="Only safetensors"):
        load_model("hf:owner/tiny")
    with pytest.raises(UserError, match="no public model"):
        load_model("hf:owner/other")


@pytest.mark.parametrize("without_links", [False, True])
def test_a_changed_byte_in_a_download_is_noticed(hub, monkeypatch, without_links):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_SYMLINKS", without_links)
    write_checkpoint(hub.folder)
    load_model("hf:owner/tiny")
    file = next(hub.cache.rglob("model.safetensors"))
    file.write_bytes(file.read_bytes()[:-4] + bytes(4))
    with pytest.raises(UserError, match="does not match its checksum"):
        load_model("hf:owner/tiny")
    file.resolve().unlink()
    assert load_model("hf:owner/tiny").is_available
