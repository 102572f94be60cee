"""The working of a neural model's probability: from the hidden vector, through each softmax."""

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.models.explaining.terms import Quantity, Term, apply
from lmexplorer.models.explaining.working import Equation, Working
from lmexplorer.models.neural.layers import Weights
from lmexplorer.models.neural.softmax import Softmax, logits


def explain(softmax: Softmax, weights: Weights, hidden: Floats, word: int) -> Working:
    name = softmax.vocabulary.words[word]
    given = f"{name} | h"
    if not softmax.vocabulary.predicted[word]:
        return Working.never(name)
    notes = (f"The network sums up the context as h, a vector of {len(hidden)} numbers.",)
    first = softmax.first_level(weights)
    if word < softmax.width:
        among = "the commonest words and the groups of rarer ones" if len(softmax.starts) else "every word"
        return Working(softmax_steps(hidden, *first, word, name, "h", among), notes=notes)

    number, place = divmod(word - softmax.width, softmax.width)
    group, second = f"group {number + 1}", softmax.second_level(weights, softmax.members(number))
    among = "the commonest words and the groups of rarer ones"
    outer = softmax_steps(hidden, *first, softmax.width + number, group, "h", among, "1")
    inner = softmax_steps(
        hidden, *second, place, name, f"{group}, h", f"the {len(second[1])} words of {group}", "2"
    )
    product = outer[-1].name * inner[-1].name
    last = Equation(Quantity(product.value, "P", given), product, "First the group, then the word within it.")
    return Working((*outer, *inner, last), notes=notes)


def softmax_steps(
    hidden: Floats,
    vectors: Floats,
    bias: Floats | None,
    at: int,
    name: str,
    given: str,
    among: str,
    level: str = "",
) -> tuple[Equation, ...]:
    """The logit of row `at`, then Z, then the probability."""
    total: Term
    if bias is None:
        scores, plus = (vectors @ hidden).astype(np.float64), ""
        total = Quantity(scores[at], "h·e", name)
    else:
        scores, plus = logits(hidden, vectors, bias).astype(np.float64), ", plus a bias"
        total = Quantity(scores[at] - float(bias[at]), "h·e", name) + Quantity(float(bias[at]), "b", name)
    score = Quantity(total.value, "s", name)
    everything = apply("exp", score) + Quantity(np.exp(np.delete(scores, at)).sum(), "others")
    z = Quantity(everything.value, "Z", subscript=level)
    ratio = apply("exp", score) / z
    return (
        Equation(score, total, f"The logit: how well h matches the embedding e{plus}."),
        Equation(z, everything, f"The sum of exp(s) over {among}."),
        Equation(Quantity(ratio.value, "P", f"{name} | {given}"), ratio, "The softmax."),
    )
