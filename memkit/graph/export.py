"""The graph in other tools' formats. In each, a title stays text."""

import html
import re

from memkit.graph.shape import Graph, Node

_NOT_XML = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_NOT_PLAIN = re.compile(r"[^\w ,./?!'-]")
_GRAPHML_KEYS = (
    ("node", "label", "string"),
    ("node", "path", "string"),
    ("node", "class", "string"),
    ("node", "type", "string"),
    ("node", "cluster", "int"),
    ("edge", "weight", "int"),
)


def as_data(graph: Graph) -> dict[str, object]:
    """The node-link form, which networkx and d3 read."""
    return {
        "directed": True,
        "multigraph": False,
        "nodes": [{"id": node.path, **_attributes(node)} for node in graph.nodes.values()],
        "edges": [
            {"source": source, "target": target, "weight": weight}
            for (source, target), weight in graph.edges.items()
        ],
    }


def as_graphml(graph: Graph) -> list[str]:
    ids = _ids(graph)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ]
    for owner, key, kind in _GRAPHML_KEYS:
        lines.append(f'  <key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>')
    lines.append('  <graph edgedefault="directed">')
    for node in graph.nodes.values():
        data = "".join(_xml_data(key, value) for key, value in _attributes(node).items() if value)
        lines.append(f'    <node id="{ids[node.path]}">{data}</node>')
    for (source, target), weight in graph.edges.items():
        ends = f'source="{ids[source]}" target="{ids[target]}"'
        lines.append(f"    <edge {ends}>{_xml_data('weight', weight)}</edge>")
    return [*lines, "  </graph>", "</graphml>"]


def as_mermaid(graph: Graph) -> list[str]:
    ids = _ids(graph)
    nodes = [f'  {ids[node.path]}["{_mermaid_text(node.title)}"]' for node in graph.nodes.values()]
    edges = [f"  {ids[source]} --> {ids[target]}" for source, target in graph.edges]
    return ["flowchart LR", *nodes, *edges]


def _ids(graph: Graph) -> dict[str, str]:
    return {path: f"n{number}" for number, path in enumerate(graph.nodes)}


def _attributes(node: Node) -> dict[str, object]:
    return {
        "label": node.title,
        "path": node.path,
        "class": node.kind,
        "type": node.type,
        "cluster": node.cluster,
    }


def _xml_data(key: str, value: object) -> str:
    return f'<data key="{key}">{html.escape(_NOT_XML.sub(" ", str(value)))}</data>'


def _mermaid_text(title: str) -> str:
    """All but plain words become entity codes, which Mermaid shows and never parses."""
    text = _NOT_PLAIN.sub(lambda mark: f"#{ord(mark[0])};", _NOT_XML.sub(" ", title))
    return text.replace("_", "#95;") or " "
