"""Write tests/data/page-scenes.json, the scenes that hold the page's JavaScript to Python.

pytest checks that Python still gives the numbers in that file, and `npm test` that the page does.
Its first entry says how the page is to weigh in each case, and every other entry is a scene.
"""

import json
import math
from pathlib import Path

import numpy as np
from scipy.stats import beta

import cloneviz as cv
from cloneviz.widgets.darts import darts_of, estimate_from

FILE = Path(__file__).parents[1] / "tests" / "data" / "page-scenes.json"

# Python's integrals over the radius are themselves only good to about 1e-8, and to 1e-7 in space.
CASES = {
    "discs": {"rule": {"name": "g_r"}},
    "diamonds": {"rule": {"name": "g_r"}, "norm": 1},
    "squares": {"rule": {"name": "g_r"}, "norm": "inf"},
    "voronoi": {"rule": {"name": "voronoi"}},
    "uniform": {"rule": {"name": "uniform"}},
    "inverse density": {"rule": {"name": "inverse_density"}},
    "clusters": {"rule": {"name": "cluster_average"}},
    "classes": {"rule": {"name": "class_uniform"}},
    "classes of squares": {"rule": {"name": "class_uniform", "nu": [2.5, 0.7]}, "norm": "inf"},
    "diffusion": {"rule": {"name": "diffusion", "nu": [1, 4]}},
    "all radii": {"rule": {"name": "f_nu"}, "within": 1e-7},
    "large diamonds": {"rule": {"name": "f_nu", "nu": [4, 1]}, "norm": 1, "within": 1e-7},
    "middle radii": {"rule": {"name": "f_nu", "nu": [4, 4]}, "within": 1e-7},
    "one zero": {"rule": {"name": "g_r"}, "zeros": 1, "within": 1e-7},
    "thirty zeros": {"rule": {"name": "g_r"}, "zeros": 30, "within": 1e-7},
}


def polygon(corners, radius):
    angles = 2 * np.pi * np.arange(corners) / corners
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def scenes():
    """Yield the name, the points and r of each scene."""
    rng = np.random.default_rng(0)
    trio = np.array([(0, 0), (0.7, 0.2), (0.1, 1.1)])
    yield "one point", [(3, 4)], 1
    yield "one point on the line", [3], 1
    yield "nothing but exact clones", [(1, 1)] * 5, 1
    yield "exact clones in a crowd", [*trio, trio[0], trio[0], trio[2]], 1
    yield "exact clones on the line", [0, 1, 1], 1
    yield "intervals that touch", [0, 2, 4, 4.5], 1
    yield "near clones on the line", [0, 1e-13, -1e-9, 0.5, 1e12], 1
    yield "balls that touch", [(0, 0), (2, 0), (2, 2), (1, 1), (1.2, 1.6)], 1
    yield "a square grid", [(x, y) for x in range(5) for y in range(4)], 1
    yield "four circles through each corner", [(x, y) for x in range(3) for y in range(3)], 0.5**0.5
    yield "a row", [(x / 3, x / 3) for x in range(9)], 1
    yield "diamonds whose edges nearly coincide", [(1.2, 0.2), (1.4, 0)], 0.5
    yield "a far outlier", [*trio, (1e12, -1e12)], 1
    yield "far from the origin", trio + np.array([1e9, -1e9]), 1
    yield "tiny", trio * 1e-90, 1e-90
    yield "huge", trio * 1e90, 1e90
    yield "a huge radius", trio, 1e9
    yield "a tiny radius", trio, 1e-9
    for corners in (3, 6, 16):
        yield f"{corners} circles through one point", [*polygon(corners, 1), (0, 0)], 1
    for exponent in (4, 8, 12, 15, 300):
        delta = 10.0**-exponent
        cloud = delta * rng.normal(size=(6, 2))
        yield f"near clones within 1e-{exponent}", [*cloud, (1, 0.3)], 1
        yield (
            f"a row of clones 1e-{exponent} apart",
            [*delta * np.outer(range(4), (3, 4)), (1, 1)],
            1,
        )
        yield f"clones within 1e-{exponent} that touch a disc", [*cloud, (1.2, 1.6)], 1
        yield (
            f"two sets of clones within 1e-{exponent} that touch",
            [*cloud, *(1.2, 1.6) - cloud],
            1,
        )
    for k in range(30):
        points = rng.integers(-15, 16, size=(rng.integers(2, 9), 1 + (k % 5 > 0))) / 10
        yield f"short decimals {k + 1}", points, rng.choice([0.25, 0.5, 1, 1.3])
    yield "100 crowded points", rng.uniform(0, 2, (100, 2)).round(3), 1
    yield "100 points on the line", rng.uniform(0, 20, 100).round(2), 1


def weights_in(case, points, r, box):
    points = np.pad(points, ((0, 0), (0, case.get("zeros", 0))))
    norm, shape = float(case.get("norm", 2)), case["rule"].get("nu")
    nu, metric = shape and beta(*shape, scale=r), {2: "euclidean", math.inf: "chebyshev"}.get(norm)
    rules = {
        "g_r": lambda: cv.g_r(points, r, norm=norm, method="exact"),
        "f_nu": lambda: cv.f_nu(points, r, nu, norm=norm, method="exact"),
        "voronoi": lambda: cv.voronoi(points, box),
        "uniform": lambda: cv.uniform(points),
        "inverse_density": lambda: cv.inverse_density(points, r),
        "cluster_average": lambda: cv.cluster_average(points, r),
        "class_uniform": lambda: cv.class_uniform(points, r, nu, metric=metric),
        "diffusion": lambda: cv.graph_weights(points, r, nu, hops=1),
    }
    return rules[case["rule"]["name"]]().values.tolist()


def sizes_by_depth(points, r, norm):
    """The total size of the first point's cells of depth 1, 2 and so on."""
    sizes = [0.0] * len(points)
    for cell in cv.cells(points, r, norm=float(norm)):
        if 0 in cell.members:
            sizes[len(cell.members) - 1] += cell.area
    return sizes


def record(name, points, r):
    points = np.array(points, dtype=float).reshape(len(points), -1)
    # The box has no margin on its lower side, so that some points lie on its walls.
    box = [points.min(axis=0).tolist(), (points.max(axis=0) + np.ptp(points) / 4 + r).tolist()]
    # In a larger scene the page cuts its integrals short, and says how far they may be off.
    cases = {key: case for key, case in CASES.items() if len(points) <= 8 or "within" not in case}
    found = {"weights": {key: weights_in(case, points, r, box) for key, case in cases.items()}}
    if name.startswith(("short decimals", "exact clones")):
        darts = [darts_of(2**31 - 1, id, 200, points.shape[1]) for id in range(len(points))]
        found["darts"] = np.transpose(estimate_from(points, r, darts)).tolist()
        found["sizesByDepth"] = {x: sizes_by_depth(points, r, x) for x in ("1", "2", "inf")}
    return {"name": name, "points": points.tolist(), "r": float(r), "box": box, **found}


if __name__ == "__main__":
    entries = [CASES, *(record(*scene) for scene in scenes())]
    lines = ",\n".join(json.dumps(entry) for entry in entries)
    FILE.write_text(f"[\n{lines}\n]\n")
