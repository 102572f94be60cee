import random
from itertools import accumulate

import numpy as np
import pytest

from lmexplorer.text.chunks import Chunker

GAPS = [" ", " ", " ", "\n", "\n\n", "  ", " \n\t", "\0"]


@pytest.mark.parametrize("seed", range(20))
def test_chunks_are_numbered_in_order_whatever_the_gaps_cuts_and_clashes(seed):
    rng = random.Random(seed)
    words = ["".join(rng.choices("abé漢", k=rng.choice([1, 2, 5, 6, 15, 16, 30]))) for _ in range(400)]
    chunker, numbers = Chunker(0), {}  # the smallest cache, so that words clash
    for size in (0, 1, 300, 300):
        chosen = rng.choices(words, k=size)
        # Where there is no gap, there is a cut.
        gaps = [rng.choice(["", *GAPS]) for _ in range(size + 1)]
        pieces = [(gap + word).encode() for gap, word in zip(gaps, [*chosen, ""], strict=True)]
        starts = [
            place + len(gap)
            for place, gap in zip(accumulate(map(len, pieces), initial=0), gaps, strict=False)
        ]
        cuts = np.array([starts[i] for i in range(1, size) if not gaps[i]], np.int64)

        ids, offsets, line_ends = chunker.split(b"".join(pieces), cuts)

        assert ids.tolist() == [numbers.setdefault(word, len(numbers)) for word in chosen]
        assert offsets.tolist() == starts[:size]
        assert line_ends.tolist() == [i for i, gap in enumerate(gaps) for _ in range(gap.count("\n"))]
    assert chunker.distinct() == list(numbers)
    assert chunker.sizes().tolist() == [len(word.encode()) for word in numbers]
