"""The start script, the launchers and the parts of the Windows installer that need no Windows."""

import configparser
import plistlib
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import start

ROOT = Path(__file__).parent.parent


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return import_module


def test_only_what_is_missing_is_asked_for():
    missing = start.missing_system_packages({"libnone.so.9": "libnone9"}, {"none.ttf": "fonts-none"})
    assert missing[:2] == ["libnone9", "fonts-none"]
    if sys.platform == "linux":
        assert "libgl1" not in start.missing_system_packages(start.QT_LIBRARIES, {})


def test_python_packages_are_installed_again_only_after_a_change(tmp_path, monkeypatch):
    commands = []
    monkeypatch.setattr(start, "run", lambda *command: commands.append(command))
    for name, path in {"ROOT": tmp_path, "ENVIRONMENT": tmp_path, "PYTHON": Path(sys.executable)}.items():
        monkeypatch.setattr(start, name, path)

    def installed(tool, for_tests):
        commands.clear()
        (tmp_path / "pyproject.toml").write_text(f'dependency-groups.dev = ["lmexplorer[test]", "{tool}"]')
        start.install_python_packages(for_tests)
        return commands[-1][-1] if commands else None

    assert [installed("ruff", False), installed("ruff", False)] == [tmp_path, None]
    assert [installed("ruff", True), installed("ruff", True), installed("mypy", True)] == [
        "ruff",
        None,
        "mypy",
    ]


def test_the_menu_entry_quotes_its_path(script, tmp_path, monkeypatch):
    launcher = script("launcher")
    monkeypatch.setattr(launcher, "COMMAND", ["/Zoë M/100% $a/python", "-m"])
    entry = configparser.RawConfigParser()
    entry.read(launcher.add_to_menu(tmp_path), "utf-8")
    assert entry["Desktop Entry"]["Exec"] == r'"/Zoë M/100%% \\$a/python" "-m" %f'
    assert Path(entry["Desktop Entry"]["Icon"]).is_file()


def test_the_menu_entry_opens_projects_and_lessons(script, tmp_path):
    launcher = script("launcher")
    entry = configparser.RawConfigParser()
    entry.read(launcher.add_to_menu(tmp_path), "utf-8")
    types = ElementTree.parse(launcher.add_file_types(tmp_path)).getroot()
    assert [each.find("{*}glob").get("pattern") for each in types] == ["*.lmxp", "*.lmxl"]
    assert entry["Desktop Entry"]["MimeType"] == "".join(f"{each.get('type')};" for each in types)


@pytest.mark.skipif(sys.platform == "win32", reason="the application is a shell script")
def test_the_mac_application_runs_and_has_our_icon(script, tmp_path, monkeypatch):
    launcher = script("launcher")
    monkeypatch.setattr(launcher, "COMMAND", [sys.executable, "-c", "print('it runs')"])
    contents = launcher.add_to_applications(tmp_path / "My Applications") / "Contents"
    facts = plistlib.loads((contents / "Info.plist").read_bytes())
    assert subprocess.check_output([contents / "MacOS" / facts["CFBundleExecutable"]]) == b"it runs\n"
    assert [each["CFBundleTypeExtensions"] for each in facts["CFBundleDocumentTypes"]] == [["lmxp"], ["lmxl"]]
    with Image.open(contents / "Resources" / facts["CFBundleIconFile"]) as icon:
        assert icon.getpixel((icon.width // 2, icon.height // 10)) == (0x25, 0x63, 0xC9, 255)


def test_the_rest_of_the_path_stays_as_it_was(script):
    changed_path = script("windows_path").changed_path
    before = r"%HOME%\bin;;C:\Zoë;" + ";".join(rf"C:\tool {n}" for n in range(500))
    added = changed_path(before, "add", r"C:\Zoë\command")
    assert added == before + r";C:\Zoë\command" == changed_path(added, "add", r"C:\Zoë\command")
    assert changed_path(added, "remove", r"c:\zoë\COMMAND") == before
    assert changed_path("", "add", "a") == "a"
