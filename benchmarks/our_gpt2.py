"""Our side of pretrained.py, with the tasks and the output of minicons_gpt2.py."""

import json
import statistics
import sys
import time
from pathlib import Path

import lmexplorer
from lmexplorer.text.text import END


def pairs(model, given):
    began = time.perf_counter()
    accuracy = lmexplorer.pairs(model, given).accuracy
    return time.perf_counter() - began, accuracy


def long_text(model, text):
    began = time.perf_counter()
    bits = model.score(text).bits
    return time.perf_counter() - began, bits


def one_more_token(model, text):
    ids, times = model.vocabulary.context(text), []
    ids = ids[ids != END]
    for length in range(100):
        began = time.perf_counter()
        p = model.distribution(ids[:length])
        times.append(time.perf_counter() - began)
    return statistics.median(times), float(p.max())


def windows(model, text):
    began = time.perf_counter()
    scored = model.score(text).detail
    return time.perf_counter() - began, scored.token_bits[scored.ids != END].tolist()


if __name__ == "__main__":
    task, name, path = sys.argv[1:]
    model = lmexplorer.load_model(f"hf:{name}")
    lmexplorer.pairs(model, [("To warm up.", "To up warm.")])
    print(json.dumps(globals()[task](model, json.loads(Path(path).read_text("utf-8")))))
