"""The peer's side of pretrained.py: python minicons_gpt2.py TASK MODEL INPUT.json prints a JSON result."""

import json
import math
import statistics
import sys
import time
from pathlib import Path

import torch
from minicons.scorer import IncrementalLMScorer

_BATCH = 32


def pairs(scorer, given):
    sentences, totals = [sentence for pair in given for sentence in pair], []
    began = time.perf_counter()
    for first in range(0, len(sentences), _BATCH):
        batch = sentences[first : first + _BATCH]
        totals += scorer.sequence_score(batch, reduction=lambda x: x.sum().item(), bos_token=True)
    right = sum(good > bad for good, bad in zip(totals[::2], totals[1::2], strict=True))
    return time.perf_counter() - began, right / len(given)


def long_text(scorer, text):
    began = time.perf_counter()
    (total,) = scorer.sequence_score([text], reduction=lambda x: x.sum().item(), bos_token=True)
    return time.perf_counter() - began, -total / math.log(2)


def one_more_token(scorer, text):
    """minicons reads the whole context again, so this is transformers itself, keeping keys and values."""
    ids, times, cache = [scorer.tokenizer.bos_token_id, *scorer.tokenizer.encode(text)], [], None
    for token in ids[:100]:
        began = time.perf_counter()
        output = scorer.model(torch.tensor([[token]]), past_key_values=cache, use_cache=True)
        cache, p = output.past_key_values, output.logits[0, -1].softmax(0)
        times.append(time.perf_counter() - began)
    return statistics.median(times), float(p.max())


def windows(scorer, text):
    """The bits of each token, in windows that overlap by half."""
    ids = torch.tensor([scorer.tokenizer.bos_token_id, *scorer.tokenizer.encode(text)])
    length, bits = scorer.model.config.max_position_embeddings, []
    began = time.perf_counter()
    for start in range(0, len(ids), length // 2):
        window, first = ids[start : start + length], len(bits) + 1 - start
        if first < len(window):
            logits = scorer.model(window[None]).logits[0, first - 1 : -1]
            bits += (-logits.log_softmax(1).gather(1, window[first:, None])[:, 0] / math.log(2)).tolist()
    return time.perf_counter() - began, bits


if __name__ == "__main__":
    task, name, path = sys.argv[1:]
    scorer = IncrementalLMScorer(name, "cpu", dtype=torch.float32)
    scorer.sequence_score(["To warm up."])
    with torch.no_grad():
        print(json.dumps(globals()[task](scorer, json.loads(Path(path).read_text("utf-8")))))
