"""A sound estimator, and every small mechanical change of it. A benchmark uses them too."""

import ast
import copy
from functools import cache

import numpy as np

import cloneviz as cv

# It takes the short cuts that a real one would: it merges copies, and skips balls that are far off.
SOUND = """
def estimate(points, r, *, samples, seed):
    rng = np.random.default_rng(seed)
    sites, site_of, copies = np.unique(points, axis=0, return_inverse=True, return_counts=True)
    dimension = sites.shape[1]
    offsets = rng.normal(0, 1, (samples, dimension))
    offsets = offsets / np.linalg.norm(offsets, axis=1, keepdims=True)
    offsets = offsets * r * rng.random((samples, 1)) ** (1 / dimension)
    slack = r**2 - (offsets**2).sum(axis=1)
    votes = []
    for site in sites:
        towards = sites - site
        squared = (towards**2).sum(axis=1)
        near = np.sqrt(squared) < 2 * r
        holds = squared[near, None] - 2 * towards[near] @ offsets.T <= slack
        votes.append(np.mean(1 / (copies[near] @ holds)))
    weights = np.array(votes)[site_of.ravel()]
    return weights / np.sum(weights)
"""

OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div]
COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.Eq]
# Each of these is put around every quantity that the estimator reads.
WRAPPERS = [
    "1",
    "X * 1.02",
    "np.abs(X)",
    "np.round(X, 2)",
    "np.minimum(X, 5)",
    "np.sort(X, axis=0)",
    "np.asarray(X).astype('float16').astype(float)",
]
QUANTITIES = {"points", "r", "sites", "site", "copies", "dimension", "slack", "squared", "votes"}


def as_function(source):
    names = {"np": np}
    exec(source, names)
    return names["estimate"]


def changes_of(node):
    if isinstance(node, ast.BinOp):
        yield from (ast.BinOp(node.left, other(), node.right) for other in OPERATORS)
        yield from (node.left, node.right)
    elif isinstance(node, ast.Compare):
        yield from (ast.Compare(node.left, [other()], node.comparators) for other in COMPARISONS)
    elif isinstance(node, ast.Constant) and type(node.value) is int:
        yield from map(ast.Constant, (node.value - 1, node.value + 1, node.value * 0.95))
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in QUANTITIES:
        yield from (ast.parse(x.replace("X", node.id), mode="eval").body for x in WRAPPERS)


class Swap(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants():
    """Each mutant as a function, under the line that was changed."""
    tree = ast.parse(SOUND)
    lines = ast.unparse(tree).split("\n")
    for k, node in enumerate(ast.walk(tree)):
        for change in changes_of(node):
            mutant = copy.deepcopy(tree)
            source = ast.unparse(Swap(list(ast.walk(mutant))[k], change).visit(mutant))
            for line in set(source.split("\n")) - set(lines):
                yield line.strip(), as_function(source)


@cache
def other_scenes():
    """Random scenes that `validate` has never seen, with their exact weights."""
    rng, found = np.random.default_rng(7), []
    for dimension, r, shift in [(1, 0.6, 0), (2, 0.004, 0), (3, 17, -40), (2, 1.3, 700), (8, 2, 0)]:
        sites = r * rng.normal(0, 1.5 / dimension, (4, dimension)) + shift
        sites[0] += 2.5 * r
        points = rng.permutation(np.repeat(sites, [1, 1, 2, 7], axis=0))
        found.append((points, r, cv.g_r(points, r, method="exact").values))
    return found


def largest_error(estimator):
    """How wrong the estimator is on the other scenes. It is NaN if it gives no weights there."""
    try:
        errors = [
            np.abs(estimator(points, r, samples=2**16, seed=0) - weights).max()
            for points, r, weights in other_scenes()
        ]
    except (ValueError, TypeError, IndexError, AttributeError, ZeroDivisionError, MemoryError):
        return np.nan
    return np.max(errors)
