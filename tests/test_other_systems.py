"""What differs on other people's computers: missing libraries, folder names, fonts, certificates and keys."""

import datetime
import hashlib
import ipaddress
import os
import ssl
import subprocess
import sys
import tempfile
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

import lmexplorer
from lmexplorer.core.errors import UserError
from lmexplorer.gui.key_names import shortcut, with_native_keys
from lmexplorer.text import catalogue


def python(code, *arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment | variables)


def test_without_crfsuite_three_taggers_are_left(monkeypatch):
    monkeypatch.setitem(sys.modules, "pycrfsuite", None)
    result = lmexplorer.tag()
    assert "Maxent" in str(result) and "There is no CRF" in " ".join(result.trained.report.notices)
    assert lmexplorer.plot.tagging(result, "make tea", tagger="Maxent").title.startswith("Maxent")
    assert lmexplorer.plot.tagging(result, "make tea", show="tags").title
    for show in ("lattice", "confusions"):
        with pytest.raises(UserError, match="python-crfsuite is not installed"):
            lmexplorer.plot.tagging(result, "make tea", show=show, tagger="CRF")


@pytest.mark.parametrize(
    ("library", "options", "message"),
    [
        ("numba", ["--model", "witten-bell"], ""),
        ("numba", ["--model", "lstm"], "needs Numba"),
        ("sentencex", ["--model", "witten-bell", "--sentences", "lines"], ""),
        ("sentencex", ["--model", "witten-bell"], "needs sentencex"),
    ],
)
def test_a_missing_library_costs_only_its_feature(tmp_path, library, options, message):
    text = tmp_path / "text.txt"
    text.write_text("".join(f"Dr. Lee saw {n} cats. They ran to Mr. Fox.\n" for n in range(60)))
    code = f"import sys; sys.modules['{library}'] = None; import lmexplorer.__main__ as m; sys.exit(m.main())"
    done = python(code, "train", str(text), "--out", str(tmp_path / "m.lmx"), *options)
    assert done.returncode == bool(message), done.stderr
    assert message in done.stderr and "Traceback" not in done.stderr


def test_crfsuite_is_given_no_name_with_an_accent(tmp_path, monkeypatch):
    """On Windows it could not open one."""
    pycrfsuite = pytest.importorskip("pycrfsuite")
    names = []

    class Tagger(pycrfsuite.Tagger):
        def open(self, name):
            names.append(name)
            return super().open(name)

    (folder := tmp_path / "Zoë Müller").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setattr(pycrfsuite, "Tagger", Tagger)
    before = Path.cwd()
    assert "CRF" in str(lmexplorer.tag())
    assert names and names[0].isascii() and Path.cwd() == before


def test_on_windows_compiled_code_is_cached_in_the_users_folder(home):
    code = (
        "import os, sys, numba, lmexplorer.core.folders, lmexplorer.core.libraries; sys.platform = 'win32'; "
        "import lmexplorer.core.compiling; print(os.environ['NUMBA_CACHE_DIR'])"
    )
    assert python(code, PYTHONUTF8="1").stdout.strip() == str(home / "cache" / "numba")


def test_a_font_installed_after_the_first_export_is_used(tmp_path, monkeypatch):
    from fontTools.ttLib import TTFont
    from matplotlib import font_manager

    from lmexplorer.figures import pictures

    font = TTFont(font_manager.findfont("cmss10"))
    for record in font["name"].names:
        if record.nameID == 1:
            record.string = "Brand New"
    font.save(tmp_path / "new.ttf")
    (tmp_path / "damaged.ttf").write_bytes(b"no font")
    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    monkeypatch.setattr(pictures, "findSystemFonts", lambda: list(map(str, tmp_path.iterdir())))
    assert "Brand New" in pictures._installed_fonts.__wrapped__()


def own_certificate(path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=Campus proxy"), datetime.timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(secret + certificate.public_bytes(pem))
    return path


@pytest.mark.skipif(
    sys.platform != "linux", reason="only on Linux does a variable name the system's trust store"
)
def test_a_download_trusts_what_the_system_trusts(tmp_path, monkeypatch):
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "a.txt").write_bytes(b"red fox")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate := own_certificate(tmp_path / "proxy.pem"))
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url, sums = (
            f"https://127.0.0.1:{server.server_port}/",
            {"a.txt": hashlib.sha256(b"red fox").hexdigest()},
        )
        entry = replace(
            catalogue.entry("toy"), url=url, size=7, sha256=sums, train="a.txt", dev=None, test=None
        )
        try:
            with pytest.raises(UserError, match="certificate"):
                catalogue.fetch(entry)
            monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
            assert catalogue.fetch(entry)["train"].read_bytes() == b"red fox"
        finally:
            server.shutdown()


def test_keys_are_named_as_on_the_keyboard(monkeypatch):
    text = "Ctrl+M, F11, Ctrl+Shift+R, Control+1 and F1."
    monkeypatch.setattr(sys, "platform", "win32")
    assert (with_native_keys(text), shortcut("Ctrl+M")) == (text, "Ctrl+M")
    monkeypatch.setattr(sys, "platform", "darwin")
    assert with_native_keys(text) == "Cmd+Shift+M, Cmd+Shift+L, Cmd+Shift+R, Control+1 and F1."
    assert (shortcut("Ctrl+M"), shortcut("Ctrl+R")) == ("Ctrl+Shift+M", "Ctrl+R")
