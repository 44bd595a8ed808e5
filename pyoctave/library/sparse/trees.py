"""Elimination trees, and drawing trees. A tree is a row of parents, with 0 for a root."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csc_array, triu

from pyoctave.errors import OctaveError
from pyoctave.library.linalg.operands import flags, not_square
from pyoctave.library.sparse.building import pattern_of
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import integers, text
from pyoctave.values.convert import row, sparse
from pyoctave.values.kinds import is_empty
from pyoctave.values.model import EMPTY, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter


def _upper_pattern(s: Value, kind: Value, who: str) -> Any:
    """The upper triangle of the symmetric matrix that TYP describes."""
    graph = pattern_of(s, who).astype(bool)
    letter = "s" if is_empty(kind) else text(kind, f"{who}: TYP must be a string")[0].lower()
    if letter not in "scrl":
        raise OctaveError(f'{who}: unrecognized TYP "{kind}"')
    graph = graph.T if letter in "rl" else graph
    graph = graph.T @ graph if letter in "cr" else graph
    if graph.shape[0] != graph.shape[1]:
        raise not_square(who, "S")
    return triu(graph, 1, "csc")


def _earlier_neighbours(upper: Any) -> list[list[int]]:
    return [part.tolist() for part in np.split(upper.indices + 1, upper.indptr[1:-1])][
        : upper.shape[0]
    ]


def _parents(upper: Any) -> list[int]:
    """Liu's algorithm."""
    parents, ancestors = [0] * (upper.shape[0] + 1), [0] * (upper.shape[0] + 1)
    for node, neighbours in enumerate(_earlier_neighbours(upper), 1):
        for other in neighbours:
            while other and other != node:
                ancestors[other], above = node, ancestors[other]
                parents[other], other = parents[other] or node, above
    return parents[1:]


def _postorder(parents: list[int]) -> list[int]:
    children: list[list[int]] = [[] for _ in range(len(parents) + 1)]
    for node, parent in enumerate(parents, 1):
        children[parent].append(node)
    visited, pending = [], children[0]
    while pending:
        visited.append(pending.pop())
        pending += children[visited[-1]]
    return visited[::-1]


def _depths(parents: list[int]) -> list[int]:
    depths = [0] * (len(parents) + 1)
    for node in reversed(_postorder(parents)):
        depths[node] = depths[parents[node - 1]] + 1
    return depths[1:]


@builtin("etree")
def etree(s: Value, kind: Value = "sym") -> Value:
    """[parents, postorder] = etree (s)
    [parents, postorder] = etree (s, "col")

    The elimination tree of a symmetric matrix, or of s' * s.

    Example: etree (gallery ("tridiag", 4))
    """
    parents = _parents(_upper_pattern(s, kind, "etree"))
    return row(parents), row(_postorder(parents))


@builtin("symbfact")
def symbfact(s: Value, kind: Value = "sym", mode: Value | None = None) -> Value:
    """[count, height, parents, postorder, r] = symbfact (s, type, mode)

    The pattern R of the Cholesky factor of S, the nonzeros in each of its rows, and its elimination
    tree. TYPE is "sym", "lo" to read the lower triangle, "col" for s' * s or "row" for s * s'.
    The mode "lower" gives the transpose of R.

    Example: symbfact (gallery ("poisson", 2))
    """
    upper = _upper_pattern(s, kind, "symbfact")
    parents, places = _parents(upper), []
    for node, neighbours in enumerate(_earlier_neighbours(upper), 1):
        reached = {node}
        for other in neighbours:
            while other not in reached:
                reached.add(other)
                other = parents[other - 1]
        places += [(other - 1, node - 1) for other in reached]
    pattern = csc_array(
        (np.ones(len(places), bool), np.array(places, int).reshape(-1, 2).T), upper.shape
    )
    counts = row(pattern.sum(axis=1))
    if mode is not None:
        word = text(mode, "symbfact: MODE must be a string")
        flags((word,), "l lower", 'symbfact: unrecognized MODE "{}"')
        pattern = pattern.T
    height = max(_depths(parents), default=0)
    return counts, height, row(parents), row(_postorder(parents)), sparse(pattern)


def _tree(value: Value, who: str) -> list[int]:
    complaint = f"{who}: the first input argument must be a vector of predecessors"
    parents = integers(value, complaint)
    if not all(0 <= parent <= len(parents) for parent in parents):
        raise OctaveError(complaint)
    if len(_postorder(parents)) < len(parents):
        raise OctaveError(complaint)
    return parents


@builtin("treelayout")
def treelayout(tree: Value, permutation: Value = EMPTY) -> Value:
    """[x, y, height, separator] = treelayout (parents)
    [...] = treelayout (parents, postorder)

    Places for the nodes of a tree, its height, and how many nodes lie above its first branching.
    The leaves are evenly spaced, in the given postorder if there is one.

    Example: [x, y] = treelayout ([0 1 1 2 2])
    """
    parents = _tree(tree, "treelayout")
    order, depths = _postorder(parents), np.array(_depths(parents), float)
    listed = integers(permutation, "treelayout: PERMUTATION must hold node numbers") or order
    if sorted(listed) != sorted(order):
        raise OctaveError("treelayout: PERMUTATION must name each node once")
    inner, (least, most) = set(parents), np.full((2, len(parents) + 1), [[np.inf], [0]])
    for place, leaf in enumerate((node for node in listed[::-1] if node not in inner), 1):
        least[leaf] = most[leaf] = place
    for node in order:
        parent = parents[node - 1]
        least[parent], most[parent] = min(least[parent], least[node]), max(most[parent], most[node])
    widths = np.append(np.bincount(depths.astype(int))[1:], 0)
    height = depths.max(initial=1) - 1
    return (least + most)[1:] / 2, len(parents) - depths, height, int((widths != 1).argmax())


@builtin("treeplot")
def treeplot(tree: Value, nodes: Value = "ko", edges: Value = "r", *, session: Interpreter) -> None:
    """treeplot (parents)
    treeplot (parents, node_style, edge_style)

    Draw a tree.

    Example: treeplot ([0 1 1 2 2])
    """
    parents = np.array(_tree(tree, "treeplot"), np.intp)
    points = np.column_stack(treelayout(tree)[:2])
    children = np.flatnonzero(parents)
    links = csc_array(
        (np.ones(children.size), (children, parents[children] - 1)), (parents.size,) * 2
    )
    lines = session.call("gplot", sparse(links), points, nargout=2)
    session.call("plot", row(points[:, 0]), row(points[:, 1]), nodes, *lines, edges, nargout=0)


@builtin("etreeplot")
def etreeplot(s: Value, *styles: Value, session: Interpreter) -> None:
    """etreeplot (s)
    etreeplot (s, node_style, edge_style)

    Draw the elimination tree of s + s'.

    Example: etreeplot (gallery ("poisson", 3))
    """
    symmetric = session.call("or", s, session.call("transpose", s))
    session.call("treeplot", etree(symmetric)[0], *styles, nargout=0)
