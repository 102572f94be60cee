"""The forms of a token."""

from lmexplorer.text.options import Reading
from lmexplorer.text.tokenizers import tokenizer_for
from lmexplorer.text.tokenizers.base import lower_case


def normal(matched: str, reading: Reading) -> str:
    return tokenizer_for(reading.replace(case="keep")).normalise(matched)


def fold(token: str) -> str:
    return lower_case(token)
