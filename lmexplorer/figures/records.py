"""Reports and their figures to and from plain records, so that a project can keep them."""

from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from lmexplorer.core.store import Record
from lmexplorer.figures import spec
from lmexplorer.figures.report import contents
from lmexplorer.figures.report.contents import Report

_PARTS: dict[str, Any] = {
    name: part for module in (spec, contents) for name, part in vars(module).items() if is_dataclass(part)
}
_ON_SCREEN_ONLY = ("key", "keys", "tip", "tips", "whole")


def report_record(report: Report) -> Record:
    return {"title": report.title, "author": report.author, "items": _plain(report.items)}


def report_from_record(record: Record) -> Report:
    report = Report(str(record["title"]), str(record["author"]))
    report.add(*_revived(record["items"]))
    return report


def figure_record(figure: spec.Figure) -> Record:
    record: Record = _plain(figure)
    return record


def figure_from_record(record: Record) -> spec.Figure:
    figure = _revived(record)
    if not isinstance(figure, spec.Figure):
        raise ValueError("not a figure")
    return figure


def _plain(value: Any) -> Any:
    if type(value) in _PARTS.values():
        kept = (field.name for field in fields(value) if field.name not in _ON_SCREEN_ONLY)
        return {"part": type(value).__name__} | {name: _plain(getattr(value, name)) for name in kept}
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return value
    return [_plain(item) for item in value] if hasattr(value, "__len__") else float(value)


def _revived(value: Any) -> Any:
    if isinstance(value, dict):
        return _PARTS[value["part"]](**{name: _revived(v) for name, v in value.items() if name != "part"})
    return tuple(map(_revived, value)) if isinstance(value, list) else value
