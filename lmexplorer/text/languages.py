"""The languages that a text can be read in, by their ISO 639 codes."""

from lmexplorer.core.errors import UserError

OTHER = "other"
"""A language that is not listed, or none. It is read as English is."""
_SEGMENTED = "-segmented"
_LISTED = """
af Afrikaans, sq Albanian, am Amharic, ar Arabic, hy Armenian, as Assamese, az Azerbaijani, eu Basque,
be Belarusian, bn Bengali, bs Bosnian, bg Bulgarian, my Burmese, ca Catalan, zh Chinese, hr Croatian,
cs Czech, da Danish, nl Dutch, en English, eo Esperanto, et Estonian, fi Finnish, fr French, gl Galician,
ka Georgian, de German, el Greek, gu Gujarati, ha Hausa, he Hebrew, hi Hindi, hu Hungarian, is Icelandic,
id Indonesian, ga Irish, it Italian, ja Japanese, kn Kannada, kk Kazakh, km Khmer, ko Korean, lo Lao,
la Latin, lv Latvian, lt Lithuanian, mk Macedonian, ms Malay, ml Malayalam, mr Marathi, mn Mongolian,
ne Nepali, no Norwegian, or Odia, fa Persian, pl Polish, pt Portuguese, pa Punjabi, ro Romanian, ru Russian,
sa Sanskrit, sr Serbian, si Sinhala, sk Slovak, sl Slovene, es Spanish, sw Swahili, sv Swedish, tl Tagalog,
ta Tamil, te Telugu, th Thai, tr Turkish, uk Ukrainian, ur Urdu, uz Uzbek, vi Vietnamese, cy Welsh, yo Yoruba
"""
UNSPACED = ("zh", "ja", "th", "lo", "km", "my")
"""Those that are written without spaces between words."""
DOTLESS_I = ("tr", "az")
"""Those in which the small form of I is ı."""
ELIDED = {
    "fr": "[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu",
    "it": "[cdlmnstv]|ch|gl|un|(?:a|co|da|de|ne|que|su|be)ll|quest|quant|qualcos|(?:qualc|ness|ciasc)un|"
    "anch|neanch|com|cos|dov|sant|tutt|senz|mezz|[a-z]+[ae]nt",
    "ca": "[dlmnst]",
}
"""Patterns for the words that lose their vowel before another, and are written with an apostrophe."""


def segmented(language: str) -> str:
    """The code for text in an unspaced language, into which spaces have been put between the words."""
    return language + _SEGMENTED


def is_segmented(language: str) -> bool:
    return language.endswith(_SEGMENTED)


def unsegmented(language: str) -> str:
    return language.removesuffix(_SEGMENTED)


def has_own_tokens(language: str) -> bool:
    """Whether a sentence can give other tokens than by the rules for English."""
    return language in ELIDED or language in DOTLESS_I or is_segmented(language)


def _names() -> dict[str, str]:
    names = {}
    for code, name in map(str.split, _LISTED.split(",")):
        names[code] = name
        if code in UNSPACED:
            names[segmented(code)] = f"{name}, segmented"
    return names | {OTHER: "Other"}


NAMES = _names()


def language_code(typed: str) -> str:
    """The code of a language that is given by its code or its English name, such as "pt-BR" or "German"."""
    codes = {name.lower(): code for code, name in NAMES.items()} | {code: code for code in NAMES}
    plain = typed.strip().lower().replace("_", "-")
    if code := codes.get(plain) or codes.get(plain.partition("-")[0]):
        return code
    raise UserError(f"There are no rules for the language {typed!r}. Give one of: {', '.join(NAMES)}.")
