"""The tokens of another toolkit's ARPA file, in which a no-break or ideographic space is part of a word."""

import re

from lmexplorer.text.tokenizers.spaces import SpaceTokenizer

_TOKEN = re.compile(r"\n|[^\x00-\x20]+")


class KenlmTokenizer(SpaceTokenizer):
    name = "kenlm"

    def pattern(self) -> re.Pattern[str]:
        return _TOKEN
