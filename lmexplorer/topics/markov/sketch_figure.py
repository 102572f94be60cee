"""A chain drawn by hand."""

import math

from lmexplorer.core import formats
from lmexplorer.figures.spec import Arc, Column, Graph, Node, Table
from lmexplorer.topics.markov.sketch import Sketch

Selection = str | tuple[str, str] | None
"""A state's name, or the two ends of an arc. These are the graph's keys."""


def sketched(sketch: Sketch, selected: Selection = None) -> Graph:
    measures, names = sketch.measure(), list(sketch.states)
    nodes = [
        Node(
            name,
            *sketch.states[name],
            kind="start" if i == 0 else "state" if measures.p[i].any() else "end",
            highlighted=name == selected,
            note=f"π = {share:.3g}",
            key=name,
            tip=f"{name}: {formats.percent(share)} of the time in the long run",
        )
        for i, (name, share) in enumerate(zip(names, measures.stationary.round(12).tolist(), strict=True))
    ]
    arcs = []
    for ends in sketch.arcs:
        source, target = map(names.index, ends)
        p, m = float(measures.p[source, target]), float(measures.m[source, target])
        label, tip = f"{p:.3g} ({m:.3g})", f"{' → '.join(ends)}: p = {p:.3g}, m = {m:.3g}"
        arcs.append(
            Arc(source, target, p, label=label, dashed=not p, highlighted=ends == selected, key=ends, tip=tip)
        )
    columns = [
        Column("From", [names[arc.source] for arc in arcs]),
        Column("To", [names[arc.target] for arc in arcs]),
        Column("True probability", [arc.probability for arc in arcs], "probability"),
        Column("Model's probability", [measures.m[arc.source, arc.target] for arc in arcs], "probability"),
        Column("Long-run share of From", [measures.stationary[arc.source] for arc in arcs], "probability"),
    ]
    rate, cross = measures.entropy_rate, measures.cross_entropy
    notes = ["Arcs show the true p (and the model's m); π is the long-run share."]
    if math.isinf(cross):
        notes.append("The model gives 0 to an arc that the chain takes.")
    if measures.scaled:
        notes.append(f"The arcs from {', '.join(measures.scaled)} are scaled to add up to 1.")
    if any(node.kind == "end" for node in nodes):
        notes.append(f"A state with no way on starts again at {names[0]}.")
    return Graph(
        nodes,
        arcs,
        title=f"Entropy rate {_bits(rate)}, cross-entropy {_bits(cross)} bits a step",
        subtitle=" ".join(notes),
        data=Table(columns),
        caption="A chain drawn by hand. Logarithms are base 2.",
    )


def _bits(value: float) -> str:
    return f"{value:.4f}" if math.isfinite(value) else formats.bits(value)
