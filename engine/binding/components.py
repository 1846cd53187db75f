"""The strongly connected components of a graph, in order, by networkx."""

from collections.abc import Iterable, Mapping

from wainwright.rules.cache import disk


def strong_components(reads: Mapping[int, Iterable[int]]) -> list[list[int]]:
    """The groups of nodes that reach each other, each after all the groups that it reads."""
    inner_reads = {node: [read for read in reads[node] if read in reads] for node in reads}
    read_by_some = set().union(*inner_reads.values())
    # A node that reads no other, or that none reads, is in no loop. Half of a design is such nodes.
    first = [[node] for node in inner_reads if not inner_reads[node]]
    last = [[node] for node in inner_reads if inner_reads[node] and node not in read_by_some]
    middle = {node for node in read_by_some if inner_reads[node]}
    edges = {node: sorted(middle.intersection(inner_reads[node])) for node in sorted(middle)}
    return first + (_ordered_components(edges) if edges else []) + last


# An edit to a figure leaves the edges as they were, and then networkx need not be loaded.
@disk.cached_small
def _ordered_components(reads: dict[int, list[int]]) -> list[list[int]]:
    import networkx

    graph: networkx.DiGraph[int] = networkx.DiGraph()
    graph.add_nodes_from(reads)
    graph.add_edges_from((node, read) for node in reads for read in reads[node])
    # A search leaves a group for the last time only after it has left all that the group reads.
    finish_order = {node: turn for turn, node in enumerate(networkx.dfs_postorder_nodes(graph))}
    groups = map(list, networkx.strongly_connected_components(graph))
    return sorted(groups, key=lambda group: max(map(finish_order.__getitem__, group)))
