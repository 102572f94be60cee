"""The fonts that hold each script on Linux, Windows and macOS, for pictures and for LaTeX."""

import regex

LATIN = ("Noto Sans", "Segoe UI", "Arial")
_INDIC = "Devanagari Bengali Gurmukhi Gujarati Oriya Tamil Telugu Kannada Malayalam Sinhala"
_HAN = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "Hiragino Sans GB", "PingFang SC")

FONTS = {
    **{
        script: (f"Noto Sans {script}", "Nirmala UI", f"{script.replace('Bengali', 'Bangla')} Sangam MN")
        for script in _INDIC.split()
    },
    "Han": (*_HAN, "Yu Gothic", "Hiragino Sans"),
    "Hangul": (*_HAN[:2], "Malgun Gothic", "Apple SD Gothic Neo"),
    "Arabic": ("Noto Sans Arabic", "Segoe UI", "Geeza Pro"),
    "Hebrew": ("Noto Sans Hebrew", "Segoe UI", "Arial Hebrew"),
    "Thai": ("Noto Sans Thai", "Leelawadee UI", "Thonburi"),
    "Khmer": ("Noto Sans Khmer", "Leelawadee UI", "Khmer Sangam MN"),
    "Myanmar": ("Noto Sans Myanmar", "Myanmar Text", "Myanmar Sangam MN"),
    "Ethiopic": ("Noto Sans Ethiopic", "Ebrima", "Kefa"),
}
_KANA_AND_WIDE = r"\p{Hiragana}\p{Katakana}\u3000-\u30ff\uff00-\uffef"
_LETTERS = {script: rf"\p{{{script}}}" for script in FONTS}
_LETTERS["Han"] += _KANA_AND_WIDE
_LETTERS["Arabic"] += "،؛؟"
_LETTERS["Devanagari"] += "।॥"
RUNS = regex.compile(
    "|".join(
        rf"(?P<{script}>[{letters}](?: ?[{letters}\p{{M}}\u200c\u200d।॥])*)"
        for script, letters in _LETTERS.items()
    )
)
"""Matches a stretch of one script. The match's `lastgroup` is its key in `FONTS`."""


def scripts_in(text: str) -> tuple[str, ...]:
    return tuple(sorted({str(run.lastgroup) for run in RUNS.finditer(text)}))
