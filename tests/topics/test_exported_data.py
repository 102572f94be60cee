"""An export names what its numbers are about, also where the picture does so only by colour or a tooltip."""

from lmexplorer.topics.markov.chain import Chain
from lmexplorer.topics.markov.sentence_figure import SentencePathOptions, sentence_path
from lmexplorer.topics.markov.walk_figure import WalkOptions, random_walk
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.smoothing.continuation_figure import ContinuationOptions, continuation
from tests.helpers import corpus_of, random_text, trained

CORPUS = corpus_of(random_text(0))
MODEL = NamedModel("Model", 0, trained(CORPUS, "kneser-ney"))


def test_a_walk_marks_the_arcs_that_it_took():
    walk, graph, _ = random_walk(MODEL, Chain(MODEL.model), "", WalkOptions(), [], 1)
    taken = [row["Probability"] for row in graph.to_table() if row["Just taken"] == "yes"]
    assert taken == [walk[0].probability]
    assert len(graph.to_table()) > 1


def test_a_path_that_is_cut_short_claims_no_total():
    graph = sentence_path(MODEL, Chain(MODEL.model), SentencePathOptions(sentence="zebra " * 300))
    last = graph.to_table().rows[-1]
    assert (last["Step"], last["Probability"]) == ("Total so far", None)


def test_every_point_of_continuation_has_its_word():
    plot, _ = continuation(CORPUS, ContinuationOptions())
    assert sorted(plot.to_table().column("Word")) == sorted(set(random_text(0).split()))
