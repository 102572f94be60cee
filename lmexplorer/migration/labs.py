"""The labs of a version 1 project, which kept the full paths of the files that they were trained on."""

import re
from pathlib import PureWindowsPath

from lmexplorer.core.store import Record
from lmexplorer.migration.models import upgrade_model, upgrade_model_file
from lmexplorer.migration.text import upgrade_vocabulary

_SETTINGS = {
    "classifying": ("column", "label_column", "target", "order", "l2"),
    "tagging": ("column",),
    "transliteration": ("order",),
}
_DOWNLOAD_FOLDER = re.compile(r"(?:[A-Za-z]:)?[/\\][^:]*[/\\]")
_OLD_SCORE = "This score is from version 0.1.0, which let equal texts flatter it. Train again to be sure."


def move_labs(project: Record) -> Record:
    """The "views" and "experiments" of a project, with each lab's training moved from one to the other."""
    views, experiments = dict(project["views"]), list(project["experiments"])
    for kind in _SETTINGS:
        view = views.get(f"labs/{kind}", {})
        if "model" in view and "report" in view:
            views[f"labs/{kind}"] = {name: view[name] for name in ("options", "example") if name in view}
            experiments.append(_experiment(kind, view))
    return {"views": views, "experiments": experiments}


def _experiment(kind: str, view: Record) -> Record:
    source, options, old = view.get("source", {}), view.get("options", {}), view["report"]
    report = {
        "data_name": old["caption"].partition(f": {old['sizes']}")[0],
        "sizes": old["sizes"],
        "caption": old["caption"],
        "notices": [*(_without_paths(notice, source) for notice in old["notices"]), _OLD_SCORE],
        "evaluation": {name: old[name] for name in ("scores", "labels", "confusions") if name in old},
    }
    plan = {
        "settings": {name: options[name] for name in ("share", "seed", *_SETTINGS[kind]) if name in options},
        "key": None if source.get("test") else source.get("key"),
    }
    point = {"model": _upgrade_lab_model(view["model"]), "report": report}
    return {
        "kind": kind,
        "plan": plan,
        "points": [point],
        "corpus": "",
        "caption": "",
        "notices": [],
        "finished": True,
    }


def _upgrade_lab_model(model: Record) -> Record:
    if "rarity" in model:  # the classifiers
        classifiers = {name: model[name] for name in ("labels", "weights", "priors")} | {
            "idf": model["rarity"],
            "vocabulary": upgrade_vocabulary(model["vocabulary"]),
            "models": [upgrade_model(each) for each in model["models"]],
        }
        return {"classifiers": classifiers, "texts": None, "by_length": [], "by_size": []}
    if "vocabulary" in model:  # the transliterator
        return upgrade_model_file(model)
    return model


def _without_paths(notice: str, source: Record) -> str:
    for path in sorted(filter(None, [*source.get("paths", ()), source.get("test")]), key=len, reverse=True):
        # The project may come from any system, and Windows paths understand both kinds of slash.
        notice = notice.replace(path, PureWindowsPath(path).name)
    return _DOWNLOAD_FOLDER.sub("", notice) if source.get("key") else notice
