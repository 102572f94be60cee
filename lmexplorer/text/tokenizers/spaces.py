"""Text that is tokenised already: a token is what stands between white space."""

import re
import unicodedata

from lmexplorer.text.tokenizers.pattern import PatternTokenizer

_TOKEN = re.compile(r"\n|[^\s\x00-\x1f\ufeff]+")


class SpaceTokenizer(PatternTokenizer):
    name = "spaces"
    pretokenised = True

    def pattern(self) -> re.Pattern[str]:
        return _TOKEN

    def safe_cut(self) -> str:
        return "\n"

    def plain_form(self, word: str) -> str:
        return unicodedata.normalize("NFC", word)
