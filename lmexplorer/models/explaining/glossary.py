"""What the symbols in a working stand for."""

from collections.abc import Iterator

from lmexplorer.models.explaining.terms import Operation, Quantity, Term

_TIMES = {"0": "never", "1": "once", "2": "twice"}


def quantities(term: Term) -> Iterator[Quantity]:
    """From left to right."""
    if isinstance(term, Operation):
        for operand in term.operands:
            yield from quantities(operand)
    elif isinstance(term, Quantity):
        yield term


def meaning(quantity: Quantity) -> str:
    """The end of a sentence that begins with the quantity's name and "is". Empty if there is none."""
    subscript, words = quantity.subscript, quantity.argument.split()
    match quantity.symbol:
        case "N" if "•" in words:
            return _meaning_of_type_count(subscript, words)
        case "N" if subscript:
            return f"the number of different n-grams that were {_seen(subscript)}"
        case "N":
            return "the number of tokens that were counted"
        case "c" if not subscript:
            return "a count in the training data"
        case "E" if words:
            return "the probability that the word ends here: that of all the pieces that do not go on with it"
        case "V":
            return "the size of the vocabulary"
        case "D" if subscript:
            return f"the discount, taken from the count of an n-gram that was {_seen(subscript)}"
        case "D":
            return "the discount, taken from every count"
        case "d":
            return "the share of its count that this n-gram keeps"
        case "γ":
            return "the probability that discounting frees, which goes to the shorter history"
        case "α" if words:
            return "the back-off weight, which scales what the shorter history gives"
        case "c*" if not subscript:
            return "a count as Good-Turing adjusts it"
        case "ΣP":
            return "the probability of all the words that were seen after this history"
        case "ΣP′":
            return "what the shorter history gives to those same words"
        case "λ" if not subscript and not words:
            return "what is added to every count"
    return ""


def _meaning_of_type_count(subscript: str, words: list[str]) -> str:
    if subscript == "1+" and len(words) > 1 and words[0] == words[-1] == "•":
        return "the number of different pairs of words that were seen in the places of the two •"
    if subscript == "1+":
        return "the number of different words that were seen in the place of •"
    return f"the number of different words that were {_seen(subscript)} in the place of •"


def _seen(subscript: str) -> str:
    times = subscript.removesuffix("+")
    phrase = f"seen {_TIMES.get(times, f'{times} times')}"
    return f"{phrase} or more" if subscript.endswith("+") else phrase
