"""Made-up books for telling authors apart."""

import random

WORDS = [
    first + second for first in ("ba", "ko", "mi", "tu", "re") for second in ("n", "la", "st", "ro", "d")
]


def book(seed, *habits, sentences=300):
    """Sentences of nine random words and a full stop. The author's `habits` are among the words."""
    draw = random.Random(seed)
    return "".join(" ".join(draw.choices([*WORDS, *habits], k=9)) + ".\n" for _ in range(sentences))
