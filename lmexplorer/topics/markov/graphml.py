"""A drawn graph as GraphML, for Gephi, yEd or Cytoscape."""

from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from lmexplorer.core.files import PathLike, atomic_write
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.printable import printable
from lmexplorer.figures.spec import Graph

_PIXELS_ACROSS, _PIXELS_DOWN = 200.0, 60.0  # to a column and a row
_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_ATTRIBUTES = {
    "graph": {"title": "string", "caption": "string"},
    "node": {"label": "string", "kind": "string", "x": "double", "y": "double"},
    "edge": {"weight": "double", "dashed": "boolean"},
}


def write_graphml(graph: Graph, path: PathLike, monitor: Monitor = SILENT) -> None:
    root = Element("graphml", xmlns=_NAMESPACE)
    for owner, types in _ATTRIBUTES.items():
        for name, type_name in types.items():
            SubElement(root, "key", {"id": name, "for": owner, "attr.name": name, "attr.type": type_name})
    network = SubElement(root, "graph", edgedefault="directed")
    _add_data(network, title=graph.title, caption=graph.caption)
    for i, node in enumerate(graph.nodes):
        x, y = node.x * _PIXELS_ACROSS, node.y * _PIXELS_DOWN
        _add_data(SubElement(network, "node", id=f"n{i}"), label=node.label, kind=node.kind, x=x, y=y)
    for arc in graph.arcs:
        edge = SubElement(network, "edge", source=f"n{arc.source}", target=f"n{arc.target}")
        _add_data(edge, weight=float(arc.probability), dashed="true" if arc.dashed else "false")
    indent(root)
    with atomic_write(path) as file:
        ElementTree(root).write(file, "utf-8", xml_declaration=True)


def _add_data(element: Element, **values: str | float) -> None:
    for name, value in values.items():
        SubElement(element, "data", key=name).text = printable(str(value))  # XML holds no control characters
