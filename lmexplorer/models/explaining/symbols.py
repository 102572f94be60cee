"""What the symbols in a working stand for. The words are those of docs/glossary.md."""

from lmexplorer.manual.glossary import symbol_meanings
from lmexplorer.models.explaining.terms import Quantity

_TIMES = {"0": "never", "1": "once", "2": "twice"}


def meaning(quantity: Quantity) -> str:
    """The end of a sentence that begins with the quantity's name and "is". Empty if there is none."""
    symbol = _glossary_symbol(quantity)
    return symbol_meanings()[symbol].replace("seen r times", _seen(quantity.subscript)) if symbol else ""


def _glossary_symbol(quantity: Quantity) -> str:
    """The same letter may mean several things, by its subscript and its argument."""
    subscript, words = quantity.subscript, quantity.argument.split()
    match quantity.symbol:
        case "N" if subscript == "1+" and len(words) > 1 and words[0] == words[-1] == "•":
            return "N₁₊(• w •)"
        case "N" if "•" in words:
            return "N₁₊(h •)" if subscript == "1+" else "Nᵣ(h •)"
        case "N" | "D" if subscript:
            return f"{quantity.symbol}ᵣ"
        case "E" if words:
            return "E(w)"
        case "α" if words:
            return "α(h)"
        case "c" | "c*" if not subscript:
            return quantity.symbol
        case "λ" if not subscript and not words:
            return "λ"
        case "N" | "D" | "V" | "d" | "γ" | "ΣP" | "ΣP′":
            return quantity.symbol
    return ""


def _seen(subscript: str) -> str:
    times = subscript.removesuffix("+")
    phrase = f"seen {_TIMES.get(times, f'{times} times')}"
    return f"{phrase} or more" if subscript.endswith("+") else phrase
