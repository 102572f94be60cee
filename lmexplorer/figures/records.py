"""Figures to and from plain records, so that a project can keep its report."""

from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from lmexplorer.core.store import Record
from lmexplorer.figures import spec

_PARTS: dict[str, Any] = {name: part for name, part in vars(spec).items() if is_dataclass(part)}
_ON_SCREEN_ONLY = ("key", "keys", "tip", "tips", "whole")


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
