"""The working of one probability: the features that fire, their score, Z and the quotient."""

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.explaining.terms import Quantity, Term, apply
from lmexplorer.models.explaining.working import Equation, Working
from lmexplorer.models.maxent.features import MaxentFeatures
from lmexplorer.models.maxent.ngrams import sentence_tail

_SHOWN = 6  # tokens of the context


def explain(
    features: MaxentFeatures, weights: Floats, context: Ints, word: int, scores: Floats, window: int | None
) -> Working:
    vocabulary = features.vocabulary
    name = vocabulary.words[word]
    if not vocabulary.predicted[word]:
        return Working.never(name)
    span = _SHOWN + 1 if window is None else window
    shown = vocabulary.decode(sentence_tail(context, span, vocabulary.conventions.start)) if span else []
    history = " ".join(["…", *shown[-_SHOWN:]] if len(shown) > _SHOWN else shown)
    given = f"{name} | {history}" if history else name

    steps: list[Equation] = []
    terms: list[Term] = []
    for family, numbers in features.families.items():
        firing = family.firing(context)
        values = np.broadcast_to(firing.values, len(firing.features))
        for at in np.flatnonzero((firing.targets == family.target.of_word[word]) & (values != 0)):
            feature = firing.features[[at]]
            label = family.names(feature)[0]
            weight = Quantity(weights[numbers][feature].item(), "λ", label)
            terms.append(weight if values[at] == 1 else weight * Quantity(float(values[at]), "f", label))
            if (ngram := family.ngrams(feature)[0]) and (seen := family.observed[feature].item()):
                count = Quantity(seen, "c", " ".join(vocabulary.decode(ngram)), ngram=ngram)
                steps.append(Equation(count, Quantity(seen), f"The evidence for the {family.title} feature."))

    total = apply("+", *terms) if len(terms) > 1 else terms[0]
    score = Quantity(total.value, "score", given)
    mass = np.exp(scores)
    mass[word] = 0
    normaliser = apply("exp", score) + Quantity(float(mass.sum()), "rest", history)
    z = Quantity(normaliser.value, "Z", history)
    quotient = apply("exp", score) / z
    others = f"The rest is the sum of exp(score) over the other {vocabulary.size - 1:,} tokens."
    steps += [
        Equation(score, total, "The weights of the features that fire."),
        Equation(z, normaliser, others),
        Equation(Quantity(quotient.value, "P", given), quotient),
    ]
    return Working(tuple(steps))
