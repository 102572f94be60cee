import math

import networkx as nx
import pytest

from lmexplorer.topics.markov.chain import Chain
from lmexplorer.topics.markov.graph_figure import GraphOptions, explore
from lmexplorer.topics.markov.graphml import write_graphml
from lmexplorer.topics.markov.sentence_figure import SentencePathOptions, sentence_path
from lmexplorer.topics.markov.walk_figure import WalkOptions, random_walk
from lmexplorer.topics.named_model import NamedModel
from tests.helpers import SAM, TOY, corpus_of, ids_of, random_text, trained


def graph_of(named_model, context, options):
    return explore(named_model, Chain(named_model.model, options.memory), context, options)[0]


def subject_of(text, name="kneser-ney", order=3, **corpus):
    return NamedModel("Model", 0, trained(corpus_of(text, **corpus), name, order=order))


@pytest.mark.parametrize("text", [TOY, SAM, "a", random_text(2, 60)], ids=["toy", "sam", "one", "random"])
@pytest.mark.parametrize(("name", "order"), [("mle", 3), ("kneser-ney", 1), ("stupid-backoff", 4)])
@pytest.mark.parametrize(
    "corpus", [{}, {"start": False, "end": False}, {"tokens": "characters"}, {"conventions": "nltk"}]
)
def test_every_drawn_probability_is_the_one_that_is_explained(text, name, order, corpus):
    named_model = subject_of(text, name, order, **corpus)
    chain, context = Chain(named_model.model), "red w1 unheard"
    graph, matrix = explore(named_model, chain, context, GraphOptions(find="a"))
    assert all(matrix.values[arc.source][arc.target] == arc.probability for arc in graph.arcs)
    paths = [
        sentence_path(named_model, chain, SentencePathOptions(sentence=each))
        for each in ("", "I am w1 a " * 9)
    ]
    walks = [random_walk(named_model, chain, context, WalkOptions(), [], length)[1] for length in (0, 1, 9)]
    for each in (graph, *paths, *walks):
        assert len({(node.x, node.y) for node in each.nodes}) == len(each.nodes)
        for arc in each.arcs[:6]:
            assert arc.key.working().probability == pytest.approx(arc.probability)


def test_a_shorter_memory_shows_what_the_model_backs_off_to():
    named_model = subject_of(TOY)
    graph = graph_of(named_model, "red", GraphOptions(memory=1))
    assert "bigrams that it backs off to" in graph.subtitle
    assert {node.label for node in graph.nodes} == {"<s>", "</s>", *TOY.split()}
    assert all(arc.key.working().probability == pytest.approx(arc.probability) for arc in graph.arcs)


def test_top_and_threshold_limit_the_arcs():
    named_model = subject_of(random_text(0))
    graph = graph_of(named_model, "", GraphOptions(top=1))
    assert len({arc.source for arc in graph.arcs}) == len(graph.arcs) > 1
    assert len(graph_of(named_model, "", GraphOptions(states=50, top=4)).nodes) >= 45
    assert min(arc.probability for arc in graph_of(named_model, "", GraphOptions(threshold=0.1)).arcs) >= 0.1


def test_a_product_too_small_for_a_float_is_still_written():
    named_model = subject_of(random_text(0))
    graph = sentence_path(named_model, Chain(named_model.model), SentencePathOptions(sentence="zebra " * 199))
    assert int(graph.subtitle.split(" = ")[1].split()[0].partition("e")[2]) < -324


def test_graphml_keeps_any_label(tmp_path):
    graph = graph_of(subject_of('मैं <b>&"\n', order=2), "", GraphOptions())
    write_graphml(graph, tmp_path / "chain.graphml")
    labels = dict(nx.read_graphml(tmp_path / "chain.graphml").nodes("label")).values()
    assert list(labels) == ["<s>", "मैं", '<b>&"', "</s>"]


@pytest.mark.parametrize("text", ["w0 w1 w0 w1 w2\nw2 w1\n", random_text(0)], ids=["whole", "unrolled"])
def test_a_path_exports_its_factors_in_order_with_the_total(text):
    named_model, sentence = subject_of(text, order=2), "w0 w1 w0 w1 w2 w0 w1 w2"
    graph = sentence_path(named_model, Chain(named_model.model), SentencePathOptions(sentence=sentence))
    *factors, total = graph.to_table()
    expected = 2 ** named_model.model.log_probs(ids_of(named_model.model, sentence))
    assert [row["Token"] for row in factors] == [*sentence.split(), "</s>"]
    assert [row["Probability"] for row in factors] == pytest.approx(expected)
    assert (total["Step"], total["Bits"]) == ("Total", pytest.approx(-math.log2(expected.prod())))
    assert not any(node.note for node in graph.nodes)


def test_every_line_of_a_long_path_reads_from_left_to_right():
    named_model = subject_of(random_text(0))
    graph = sentence_path(named_model, Chain(named_model.model), SentencePathOptions(sentence="w1 w2 " * 10))
    assert len(graph.arcs) == 21
    assert all(graph.nodes[arc.source].x < graph.nodes[arc.target].x for arc in graph.arcs)


def test_the_matrix_names_its_columns_as_its_rows():
    named_model = subject_of(random_text(0))
    graph, matrix = explore(named_model, Chain(named_model.model), "", GraphOptions(states=20))
    assert len(graph.nodes) > 12
    assert matrix.columns == matrix.rows == [node.label for node in graph.nodes]


def test_the_text_of_a_walk_is_exported_whole():
    named_model = subject_of(random_text(0))
    _, _, text = random_walk(named_model, Chain(named_model.model), "", WalkOptions(), [], 50)
    assert len(text.tokens) < len(text.to_table()) == 50
