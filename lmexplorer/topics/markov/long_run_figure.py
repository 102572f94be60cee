"""Where a Markov chain spends its time."""

import math
from dataclasses import dataclass

from lmexplorer.core import formats
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.palette import FAINT
from lmexplorer.figures.spec import Axis, Bars, Plot
from lmexplorer.topics.markov.stationary import MOST_SHOWN, LongRun
from lmexplorer.topics.named_model import NamedModel, Occurrences, caption


@dataclass(frozen=True)
class LongRunOptions(Settings):
    length: int = setting(
        1, "Tell states apart by this many of their last tokens.", label="Tokens in a state", low=1, high=9
    )
    top: int = setting(8, "How many of the commonest states to show.", label="States", low=1, high=MOST_SHOWN)


def stationary(named_model: NamedModel, run: LongRun, options: LongRunOptions) -> Plot:
    vocabulary, length = named_model.model.vocabulary, min(options.length, max(run.commonest))
    commonest, top = run.commonest[length], slice(options.top)
    ngrams, p = commonest.ngrams[top].tolist(), commonest.probabilities[top]
    texts = [formats.probability(each) for each in p]
    series = [Bars(p, label=f"{named_model.label}, walking for ever", style=named_model.style, texts=texts)]
    if commonest.counts is not None:
        shares = commonest.counts[top] / run.tokens
        series.append(
            Bars(
                shares,
                label="Share of the training text",
                style=FAINT,
                texts=[formats.probability(share) for share in shares],
                tips=[f"{count:,} of {run.tokens:,}\nClick to see them" for count in commonest.counts[top]],
                keys=[Occurrences(tuple(ngram)) for ngram in ngrams],
            )
        )
    facts = [f"Perplexity {formats.perplexity(2**run.entropy_rate)} on its own output."]
    if math.isfinite(run.sentence_length):
        facts.append(f"Sentences average {run.sentence_length:,.1f} tokens.")
    facts.append("Exact, for the whole chain.")
    if length < options.length:
        facts.append(f"Its longest n-grams have {length} {'tokens' if length > 1 else 'token'}.")
    return Plot(
        series,
        x=Axis("Stationary probability"),
        y=Axis(categories=[" ".join(vocabulary.decode(ngram)) for ngram in ngrams]),
        title=f"The {len(ngrams)} commonest states in the long run; "
        f"entropy rate {formats.bits(run.entropy_rate)} bits a token",
        subtitle=" ".join(facts),
        caption=caption([named_model]),
    )
