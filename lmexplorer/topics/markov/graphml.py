"""A drawn graph as GraphML, for Gephi, yEd or Cytoscape."""

from lmexplorer.core.files import PathLike, atomic_write
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.printable import printable
from lmexplorer.figures.spec import Graph

_PIXELS_ACROSS, _PIXELS_DOWN = 200.0, 60.0  # to a column and a row


def write_graphml(graph: Graph, path: PathLike, monitor: Monitor = SILENT) -> None:
    import networkx as nx

    # XML cannot hold control characters.
    network = nx.DiGraph(title=printable(graph.title), caption=printable(graph.caption))
    for i, node in enumerate(graph.nodes):
        x, y = node.x * _PIXELS_ACROSS, node.y * _PIXELS_DOWN
        network.add_node(f"n{i}", label=printable(node.label), kind=node.kind, x=x, y=y)
    for arc in graph.arcs:
        network.add_edge(f"n{arc.source}", f"n{arc.target}", weight=arc.probability, dashed=arc.dashed)
    with atomic_write(path) as file:
        nx.write_graphml(network, file, named_key_ids=True)
