"""Control characters as signs that can be seen."""

_CONTROL_PICTURES = {code: 0x2400 + code for code in range(32)} | {ord("\n"): " ", ord("\t"): " "}


def printable(text: str) -> str:
    return text.translate(_CONTROL_PICTURES)
