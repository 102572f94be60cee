"""One figure of each kind, with awkward text in it."""

import math

import numpy as np

from lmexplorer.figures.palette import GREY, channels
from lmexplorer.figures.spec import (
    Arc,
    Axis,
    Bars,
    Column,
    Graph,
    HeatMap,
    Line,
    Mark,
    Node,
    Panels,
    Passage,
    Plot,
    Points,
    Rule,
    Table,
)

NASTY = "P(w | <s> the) <unk> $$ _x"
WORDS = ["most", "great", "<s>", "</s>", "=SUM(1)", "किताब", "বাংলা", "我们", "_x", "100%", "a&b", "مرحبا"]
CAPTION = "A toy corpus, split 80/10/10; 12 word types; KenLM's conventions; order 3; seed 0."


def bars():
    values = [0.3 / (np.arange(12) + 1) ** (0.8 + style / 5) for style in range(3)]
    series = [
        Bars(v, label=name, style=i, texts=[f"{p:.3f}" for p in v], keys=[(i, word) for word in WORDS])
        for i, (name, v) in enumerate(zip(["Kneser-Ney", "_maxent", "LSTM"], values, strict=True))
    ]
    names = Axis(categories=WORDS, keys=WORDS)
    return Plot(series, Axis("Probability"), names, title=NASTY, subtitle="Entropy 7.2 bits", caption=CAPTION)


def log_bars():
    series = [Bars([9, 40, 200], style=0, keys="abc", texts=["9", "40", "200"])]
    return Plot(series, Axis(categories=["a", "b", "c"]), Axis("Count", log=True), title="Counts")


def stacked():
    series = [
        Bars(np.linspace(0.1, 0.3, 12), label="Seen", style=2),
        Bars([0.1] * 12, label="Unseen", style=GREY, hollow=True),
    ]
    return Plot(
        series, Axis("Word", categories=[w * 2 for w in WORDS]), Axis("Mass", percent=True), stacked=True
    )


def lines():
    x, dev = [1, 2, 3, 4, 5], np.array([680, 186, 148, 143, 141])
    series = [
        Line(x, dev, label="Kneser-Ney", style=0, band=(dev * 0.9, dev * 1.1), keys=x),
        Line(x, [690, 240, 260, 330, 420], label="Add-λ", style=1),
        Line(x, [700, math.inf, math.inf, math.inf, math.inf], label="Maximum likelihood", style=2),
    ]
    axes = Axis("Order", integer=True), Axis("Perplexity", log=True)
    guides = {"marks": [Mark(5, 141, "best: 141.2")], "rules": [Rule("y", 107, "LSTM")]}
    return Plot(series, *axes, title="Perplexity against order", caption=CAPTION, **guides)


def points():
    rng = np.random.default_rng(0)
    x = 10 ** rng.exponential(0.7, 3000)
    texts = WORDS + [f"word{i}" for i in range(30)] + [""] * 2958
    order = np.sort(x)[::-1]
    series = Points(order, order ** rng.uniform(0.5, 0.9, 3000), texts=texts, highlighted=[5, 7], style=0)
    return Plot([series], Axis("Frequency", log=True), Axis("Contexts", log=True), title="Continuations")


def heat_map():
    values = np.random.default_rng(0).dirichlet([0.4] * 8, 8).round(3)
    keys = [[(row, column) for column in range(8)] for row in range(8)]
    more = {"row_label": "History", "column_label": "Next word", "title": "Bigrams", "highlighted": [(1, 2)]}
    return HeatMap(WORDS[:8], WORDS[4:], values, format="probability", log=True, keys=keys, **more)


def chain():
    places = {
        "<s>": (0, 1),
        "I": (1, 0.3),
        "Sam": (1, 1.7),
        "am": (2, 1),
        "किताब": (2.2, 0),
        "very": (3, 0.4),
        "我们": (3, 1.2),
        "</s>": (4, 1.8),
    }
    kinds = {"<s>": "start", "</s>": "end"}
    nodes = [
        Node(
            name,
            x,
            y,
            kind=kinds.get(name, "state"),
            current=name == "am",
            expandable=x > 2 and x < 4,
            key=name,
            note="+12% more" * (x == 1),
        )
        for name, (x, y) in places.items()
    ]
    steps = [
        (0, 1, 0.75),
        (0, 2, 0.25),
        (1, 3, 0.7),
        (1, 4, 0.2),
        (2, 1, 0.25),
        (3, 2, 0.5),
        (2, 3, 0.02),
        (2, 7, 0.7),
        (3, 5, 0.3),
        (5, 5, 0.4),
        (5, 6, 0.6),
        (6, 7, 1),
        (4, 5, 0.9),
        (0, 6, 0.01),
        (3, 6, 0.1),
    ]
    arcs = [Arc(a, b, p, dashed=p < 0.05, highlighted=(a, b) == (0, 1), key=(a, b)) for a, b, p in steps]
    return Graph(nodes, arcs, style=0, title="A bigram chain", caption=CAPTION)


def big_chain():
    rng = np.random.default_rng(1)
    nodes = [
        Node(f"w {i}", i % 10 + rng.uniform(0, 0.3), i // 10 + rng.uniform(0, 0.5), key=i) for i in range(50)
    ]
    pairs = [
        (i, (i + step) % 50) for i in range(50) for step in rng.choice([1, -1, 10, -10, 11, 9, 2], 3, False)
    ]
    return Graph(nodes, [Arc(a, int(b), rng.uniform() ** 3, key=(a, b)) for a, b in pairs])


def table():
    columns = [
        Column("Word & co", [*WORDS, "[a] -- ~^\\ {b} | *c* #1"]),
        Column("Probability", [1 / (n + 3) for n in range(12)] + [None], "probability"),
        Column("Dev perplexity", [141.186 * n for n in range(12, 0, -1)] + [math.inf], "perplexity"),
    ]
    return Table(columns, styles=range(8), keys=range(13), highlighted=[1], title=NASTY, caption=CAPTION)


def passage():
    tokens = ["the", "state", "of", "the", "<unk>", "is", "strong", ".", "\n", *WORDS] * 6
    values = np.random.default_rng(0).gamma(2, 3, len(tokens))
    return Passage(tokens, values, label="bits", keys=range(len(tokens)), title="Surprisal")


def panels():
    return Panels([log_bars(), lines()], title="Side by side", caption=CAPTION)


ALL = [bars, log_bars, stacked, lines, points, heat_map, chain, big_chain, table, passage, panels]


def coloured(image, colour):
    return np.abs(image.astype(int) - channels(colour)).max(2) < 6


def bar_heights(image, colour):
    """Of upright bars, from left to right, in pixels."""
    heights = coloured(image, colour).sum(0)
    runs = np.split(heights, np.flatnonzero(np.diff(heights > 10)) + 1)
    return [int(np.median(run)) for run in runs if run[0] > 10]
