"""Models of words and of characters on one scale."""

import lmexplorer
from benchmarks.measure import brief, timed

MODELS = (
    ("word trigram", "words", "modified-kneser-ney", {"order": 3}),
    ("character 7-gram", "characters", "modified-kneser-ney", {"order": 7}),
    ("word LSTM", "words", "lstm", {}),
    ("character LSTM", "characters", "lstm", {}),
)


def sherlock_holmes(data):
    """All four learn the same sentences, and are scored on the same test part."""
    path = data.file("books/pg1661-sherlock-holmes.latin1.txt")
    words = lmexplorer.load_corpus(path, dev=0.05, test=0.05)
    models = {}
    for label, tokens, name, settings in MODELS:
        corpus = words.read_as(words.text.reading.replace(tokens=tokens))
        models[label] = lmexplorer.train(corpus, name, **settings)
    for row in lmexplorer.compare(models, words.test):
        parts = ", ".join(f"{part} {row[f'For {part}']:.3f}" for part in ("spelling", "capitals", "spaces"))
        yield (
            f"*Sherlock Holmes*, {row['Model']}",
            f"{row['Bits per character']:.3f} bits per character "
            f"({row['95% interval']}; {row['Paired test']})",
            f"of which {parts}; perplexity {row['Perplexity']:.2f} per {row['Token']}",
        )


def cost_of_bits_per_character(data):
    path = data.file("books/pg1342-pride-and-prejudice.txt")
    corpus = lmexplorer.load_corpus(path, test=0.5)
    score, tokens = timed(lmexplorer.train(corpus, "modified-kneser-ney").score, corpus.test)
    code, rest = timed(lambda: score.code_length)
    yield (
        f"Scoring {code.characters:,} characters with a trigram",
        f"{brief(tokens)} for perplexity, and {brief(rest)} more for bits per character",
    )


ALL = (sherlock_holmes, cost_of_bits_per_character)
