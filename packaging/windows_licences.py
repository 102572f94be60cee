"""The licences of all that the installer ships, gathered in one folder with an index."""

import json
import shutil
from importlib.metadata import Distribution, distributions
from pathlib import Path

from windows_runtime import ROOT, site_packages

_NOT_SHIPPED = {"ca-certificates", "pip", "python_abi", "tk", "tzdata", "vc"}
_FILE_NAMES = ("licen", "copying", "notice")
# Qt's wheels carry no text of the LGPL. Debian and its kin keep the standard texts here.
_STANDARD_TEXTS = Path("/usr/share/common-licenses")
_PREFACE = """lmexplorer is under the MIT licence. It comes with the software listed below, unchanged.
Each one's licence is in the folder of its name, or else is the standard text of the licence named.

Qt and Qt for Python (PySide6, shiboken6) are used under the GNU LGPL 3: see LGPL-3.txt and GPL-3.txt.
Their source, and the notices of the code that Qt includes, are at https://code.qt.io.
You may replace them with your own build, in runtime\\Lib\\site-packages.

"""


def write_licences(runtime: Path, target: Path) -> None:
    target.mkdir()
    lines = []
    for record in runtime.glob("conda-meta/*.json"):
        package = json.loads(record.read_text("utf-8"))
        if package["name"] not in _NOT_SHIPPED:
            lines.append(f"{package['name']} {package['version']}: {package['license']}")
            if (texts := Path(package["extracted_package_dir"], "info", "licenses")).is_dir():
                shutil.copytree(texts, target / package["name"])
    for wheel in distributions(path=[str(site_packages(runtime))]):
        lines.append(f"{wheel.name} {wheel.version}: {_licence_name(wheel)}")
        for file in wheel.files or ():
            if any(name in str(file).lower() for name in _FILE_NAMES) and file.locate().is_file():
                copy = target.joinpath(wheel.name, "-".join(file.parts[1:]).removeprefix("licenses-"))
                copy.parent.mkdir(exist_ok=True)
                shutil.copyfile(file.locate(), copy)
    for name in ("Apache-2.0", "GPL-3", "LGPL-3"):
        shutil.copyfile(_STANDARD_TEXTS / name, target / f"{name}.txt")
    shutil.copyfile(ROOT / "LICENSE", target / "lmexplorer.txt")
    index = _PREFACE + "\n".join(sorted(lines, key=str.lower)) + "\n"
    (target / "README.txt").write_text(index, "utf-8", newline="\r\n")


def _licence_name(wheel: Distribution) -> str:
    facts = wheel.metadata
    classes = [each.rpartition(" :: ")[2] for each in facts.get_all("Classifier", []) if "License" in each]
    first_line = facts.get("License", "").partition("\n")[0]
    return facts.get("License-Expression") or ", ".join(classes) or first_line or "see its folder"
