"""Version 1 kept sweeps, other experiments and added texts in the state of their pages."""

import math
import re
from copy import deepcopy

import numpy as np
import xxhash

from lmexplorer.core.store import Record
from lmexplorer.migration.text import upgrade_text
from lmexplorer.text.corpus import Corpus

_ANOTHER_CORPUS = "another"
_MAXENT_CAPTION = re.compile(r"(.*)\. Maximum entropy \((.*?)\)\.", re.DOTALL)
_MAXENT_SETTING = re.compile(
    r"(?:^|, )(order|skip grams|history classes|word classes|spelling|recent window|recent|unknown"
    r"|log count|l2|tune|trainer|steps|cutoff|class lists|classes) "
)
_PRIOR_POINTS = 9


def move_experiments(views: dict[str, Record], corpus: Record | None) -> Record:
    """The "experiments" and "texts" of a project, and its "views" without them.

    `corpus` has been upgraded already.
    """
    views = deepcopy(views)
    identities = _identities(corpus) if corpus and _mention_a_corpus(views) else {}
    experiments = [_sweep(sweep) for sweep in views.get("perplexity/sweep", {}).pop("sweeps", [])]
    size = views.get("smoothing/size", {})
    if "measured" in size:
        experiments.append(_size(size.pop("measured")))
    for caption, points in views.get("inside/prior", {}).pop("runs", {}).items():
        experiments.append(_prior(caption, points))
    for caption, points in views.get("inside/trainers", {}).pop("runs", {}).items():
        experiments.append(_trainers(caption, points))
    pages = [views.get(name, {}) for name in ("perplexity", "perplexity/compare", "perplexity/sweep")]
    for record in (*experiments, *pages):
        if "corpus" in record:
            record["corpus"] = identities.get(record["corpus"], _ANOTHER_CORPUS)
    texts = views.get("perplexity", {}).pop("texts", {})
    return {
        "views": views,
        "experiments": experiments,
        "texts": {label: upgrade_text(text) for label, text in texts.items()},
    }


def _mention_a_corpus(views: dict[str, Record]) -> bool:
    return any({"corpus", "measured", "runs"} & set(view) for view in views.values())


def _identities(record: Record) -> dict[str, str]:
    """Today's identity of the project's corpus, under both of the names that version 1 knew it by."""
    corpus = Corpus.restore(record)
    return dict.fromkeys(
        [_fingerprint(record, corpus), _description(record, corpus)], corpus.reading_identity
    )


def _fingerprint(record: Record, corpus: Corpus) -> str:
    conventions = ", ".join(
        f"{name}={value!r}" for name, value in record["vocabulary"]["conventions"].items()
    )
    digest = xxhash.xxh3_64(f"({len(corpus.vocabulary)}, Conventions({conventions}))".encode())
    for ids in (corpus.train, corpus.dev):
        digest.update(np.ascontiguousarray(ids, "<i4").data)
    return digest.hexdigest()


def _description(record: Record, corpus: Corpus) -> str:
    reading, conventions = record["text"]["reading"], record["vocabulary"]["conventions"]
    chosen = f" ({', '.join(reading['categories'])})" if reading["categories"] else ""
    parts = {"train": corpus.train, "dev": corpus.dev, "test": corpus.test}
    sizes = ", ".join(
        f"{corpus.vocabulary.tokens_in(ids):,} {name}" for name, ids in parts.items() if len(ids)
    )
    seed = "" if record["parts"]["train"]["chosen"].all() else f" (split seed {record['split']['seed']})"
    unit = "characters" if reading["tokens"] == "characters" else "words"
    case = "case folded" if reading["case"] == "fold" and reading["tokens"] != "spaces" else "case kept"
    off = "".join(f", no {name} symbol" for name in ("start", "end") if not conventions[name])
    return (
        f"{record['name']}{chosen}: {sizes} tokens{seed}; vocabulary of {corpus.vocabulary.size:,} "
        f"{unit}, {case}, minimum count {record['min_count']}; {conventions['conventions']} conventions{off}"
    )


def _experiment(kind: str, plan: Record, caption: str, points: list[Record], finished: bool) -> Record:
    return {
        "kind": kind,
        "plan": plan,
        "corpus": caption,
        "caption": caption,
        "points": points,
        "notices": [],
        "finished": finished,
    }


def _sweep(sweep: Record) -> Record:
    plan = {name: sweep[name] for name in ("variable", "values", "candidates")}
    points, notices = sweep["points"], sweep["notices"]
    if any("too little to hold out" in notice for notice in notices):
        points = [point | {"dev": None} for point in points]  # it was the training text
    elif any("a tenth of the training text" in notice for notice in notices):
        # A mixture's members had learned that tenth. Resume measures these points anew.
        points = [point for point in points if not plan["candidates"][point["curve"]]["members"]]
    finished = len(points) == len(plan["values"]) * len(plan["candidates"])
    experiment = _experiment("sweep", plan, sweep["corpus"], points, finished)
    return experiment | {"corpus": sweep["fingerprint"], "notices": notices}


def _size(measured: Record) -> Record:
    """Its thresholds and bits were not kept, so it cannot be resumed."""
    points = measured["points"]
    plan = {"method": measured["name"], "settings": {"order": points[0]["settings"]["order"]}}
    return _experiment("size", plan, measured["corpus"], points, finished=True)


def _prior(caption: str, points: list[Record]) -> Record:
    corpus, settings = _read_caption(caption)
    if all(math.isclose(point["dev"], point["train"], rel_tol=1e-6) for point in points):
        points = [point | {"dev": None} for point in points]  # it was the training text
    return _experiment("prior", {"settings": settings}, corpus, points, len(points) == _PRIOR_POINTS)


def _trainers(caption: str, points: list[Record]) -> Record:
    corpus, settings = _read_caption(caption)
    plan = {"settings": settings, "passes": max(point["passes"] for point in points)}
    return _experiment("trainers", plan, corpus, points, finished=True)


def _read_caption(caption: str) -> tuple[str, Record]:
    """The corpus and the maxent settings, which were kept only as the words of a caption."""
    found = _MAXENT_CAPTION.fullmatch(caption)
    if not found:
        raise ValueError("an experiment has no settings")
    pieces = _MAXENT_SETTING.split(found[2])[1:]
    names = [name.replace(" ", "_") for name in pieces[::2]]
    return found[1], dict(zip(names, pieces[1::2], strict=True))
