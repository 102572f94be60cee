"""Numbers in the cells of a table, as people and spreadsheets write them."""

import re
from decimal import Decimal

_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' \u00a0\u202f’])\d{3}(?:\1\d{3})*")
_WHOLE = re.compile(r"\+?(\d+)(?:[.,]0{1,2})?")
_DECIMAL = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_SCIENTIFIC = re.compile(r"\d+(?:[.,]\d+)?[eE]\+?\d\d?")
_GAPS = re.compile(r"[\s'’]")


def whole_number(cell: str) -> int | None:
    """A count, which has no fraction: so 2,533 and 2.533 are both 2533. None if it is not one."""
    cell = cell.strip()
    if len(cell) > 24:
        return None
    if grouped := _GROUPED.fullmatch(cell):
        return int(cell.replace(grouped[1], ""))
    if _SCIENTIFIC.fullmatch(cell):
        number = Decimal(cell.replace(",", "."))
        return int(number) if number == int(number) else None
    return int(whole[1]) if (whole := _WHOLE.fullmatch(cell)) else None


def decimal_number(cell: str, mark: str = ".") -> float | None:
    """A number whose fraction follows `mark`, a point or a comma. The other may group thousands."""
    cell = _GAPS.sub("", cell).replace("−", "-").replace("–", "-")
    whole, found, fraction = cell.partition(mark)
    if _GROUPED.fullmatch(whole.lstrip("+-")):
        whole = whole.replace("," if mark == "." else ".", "")
    plain = f"{whole}.{fraction}" if found else whole
    return float(plain) if _DECIMAL.fullmatch(plain) and (mark == "." or "." not in whole) else None


def is_number(cell: str) -> bool:
    return decimal_number(cell) is not None or decimal_number(cell, ",") is not None


def decimal_mark(cells: list[str]) -> str | None:
    """The mark that the numbers of a column use. None if only commas occur, and all might group thousands."""
    for cell in cells:
        with_point, with_comma = decimal_number(cell), decimal_number(cell, ",")
        if (with_point is None) != (with_comma is None):
            return "." if with_comma is None else ","
    return None if any("," in cell and is_number(cell) for cell in cells) else "."
