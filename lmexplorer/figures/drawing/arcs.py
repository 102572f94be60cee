"""The geometry of arcs between pill-shaped nodes. Every arc is a cubic Bézier curve, a (4, 2) array."""

import numpy as np

from lmexplorer.figures.drawing.free_space import FreeSpace

_BENDS = np.array([0.07, -0.07, 0.16, -0.16, 0.27, -0.27, 0.4, -0.4])  # as shares of the arc's length
_STEPS = np.linspace(0, 1, 49)


def _blossom(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    """The weights of the control points. With a = b = c = t they give the curve's point at t."""
    p, q, r = 1 - a, 1 - b, 1 - c
    return np.stack(
        [p * q * r, a * q * r + p * b * r + p * q * c, a * b * r + a * q * c + p * b * c, a * b * c], -1
    )


def along(curves: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Points on each curve: (..., len(t), 2)."""
    return _blossom(t, t, t) @ curves


def route(
    centres: np.ndarray, halves: np.ndarray, pairs: np.ndarray, nodes: FreeSpace, em: float
) -> np.ndarray:
    """For each (source, target) the gentlest curve, from centre to centre, that misses the other nodes."""
    source, target = pairs.T
    start, end = centres[source], centres[target]
    chord = end - start
    length = np.hypot(*chord.T) + 1e-9
    left = np.column_stack([chord[:, 1], -chord[:, 0]])
    # The two arcs of a two-way pair each keep to their own left, and far enough apart for their labels.
    two_way = np.isin(source * len(centres) + target, target * len(centres) + source)
    parted = np.minimum(1.9 * em / length, 0.4)[:, None] + 0.06 * np.arange(len(_BENDS))
    # Others bow away from the level, so that arcs from one node fan out.
    outwards = np.where(chord[:, 0] * chord[:, 1] > 0, -1, 1)[:, None] * _BENDS
    bulge = np.where(two_way[:, None], parted, outwards)[:, :, None] * left[:, None]  # (arcs, bends, 2)
    shares = np.array([0, 0.3, 0.7, 1])[:, None]
    straight = start[:, None] + shares * chord[:, None]
    choices = straight[:, None] + bulge[:, :, None] * np.array([0, 1, 1, 0])[:, None]

    # An arc that runs across the page leaves and arrives level, like a stream, if nothing is in its way.
    gap = np.abs(chord[:, 0]) - halves[source, 0] - halves[target, 0]
    level = ~two_way & (gap > 1.5 * em) & (np.abs(chord[:, 1]) < 2 * gap)
    way, rise = np.sign(chord[:, 0]), 0.12 * chord[:, 1]
    leaving = start + np.column_stack([way * (halves[source, 0] + 0.45 * gap), rise])
    arriving = end - np.column_stack([way * (halves[target, 0] + 0.55 * gap), rise])
    choices[level, 1:] = choices[level, :-1]
    choices[level, 0, 1], choices[level, 0, 2] = leaving[level], arriving[level]

    # Within a column an arc swings out: to pass the nodes between, or to have room for its label.
    loops, bends = source == target, np.arange(len(_BENDS))
    near = np.abs(chord[:, 1]) - halves[source, 1] - halves[target, 1] < 2.6 * em
    swings = ((gap < 0) & ~loops)[:, None] & (near[:, None] | (bends >= 2))
    swing = np.sign(chord[:, 1]) * (np.maximum(halves[source, 0], halves[target, 0]) + 1.6 * em) * 1.33
    swung = np.repeat(np.stack([start, start, end, end], 1)[:, None], len(bends), 1)
    swung[:, :, 1:3, 0] += (swing[:, None] * (-1) ** bends * (1 + 0.15 * (bends // 2)))[..., None]
    choices[swings] = swung[swings]

    sides = np.resize([-1, 1], len(_BENDS))[:, None]  # above, or else below
    reach = halves[source[loops], 1][:, None, None] * 1.33 + 3.2 * em
    choices[loops, :, 1:3, 0] += np.array([-5, 5]) * em
    choices[loops, :, 1:3, 1] += sides * reach

    points = along(choices, _STEPS[2:-2:2])  # (arcs, bends, steps, 2)
    blocked = nodes.is_taken(points[..., 0], points[..., 1])
    for node in (source, target):
        own = np.abs(points - centres[node][:, None, None]) < halves[node][:, None, None] + 0.6 * em
        blocked &= ~(own[..., 0] & own[..., 1])
    cost = blocked.sum(-1) + 0.12 * np.arange(len(_BENDS))
    # A loop takes the side that fewer arcs come in on.
    pull = np.bincount(np.r_[source, target], np.r_[chord[:, 1] / length, -chord[:, 1] / length])
    cost[loops] += 0.3 * np.sign(pull[source[loops]])[:, None] * sides.T
    return choices[np.arange(len(pairs)), cost.argmin(1)]


def trim(
    curves: np.ndarray,
    centres: np.ndarray,
    halves: np.ndarray,
    pairs: np.ndarray,
    heads: np.ndarray,
    gap: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Cut each curve to run from its source's edge to its arrow head. Also return the heads' corners."""
    points = along(curves, _STEPS)
    from_source, from_target = (_clearance(points, centres[node], halves[node]) for node in pairs.T)
    start = _crossing(from_source)
    tip_at = 1 - _crossing(from_target[:, ::-1] - gap)
    tip = (_blossom(tip_at, tip_at, tip_at)[:, None] @ curves)[:, 0]
    behind = np.where(tip_at[:, None] > _STEPS, np.linalg.norm(points - tip[:, None], axis=-1), 0)
    end = np.maximum(1 - _crossing(behind[:, ::-1] - 0.7 * heads[:, None]), start)
    corners = [(start, start, start), (start, start, end), (start, end, end), (end, end, end)]
    trimmed = np.stack([_blossom(*corner) for corner in corners], 1) @ curves

    back = trimmed[:, 3] - tip
    back *= (heads / (np.hypot(*back.T) + 1e-9))[:, None]
    wing = 0.42 * np.column_stack([back[:, 1], -back[:, 0]])
    return trimmed, np.stack([tip, tip + back + wing, tip + 0.78 * back, tip + back - wing], 1)


def _clearance(points: np.ndarray, centres: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """How far each curve's points lie outside its pill."""
    offset, radius = np.abs(points - centres[:, None]), halves[:, 1:]
    return np.hypot(np.maximum(offset[..., 0] - (halves[:, :1] - radius), 0), offset[..., 1]) - radius


def _crossing(distances: np.ndarray) -> np.ndarray:
    """The t at which each row first rises above zero."""
    rows, after = np.arange(len(distances)), np.maximum((distances > 0).argmax(1), 1)
    below, above = distances[rows, after - 1], distances[rows, after]
    return (after - 1 + np.clip(-below / np.maximum(above - below, 1e-9), 0, 1)) * _STEPS[1]
