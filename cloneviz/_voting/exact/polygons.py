"""The cells of `definition.g_r`, cut one connected component at a time to keep their digits."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from ..._core.arrays import Floats, Ints
from .neighbours import components


def faces(centres: Floats, segments: int) -> tuple[Any, Ints, Ints]:
    """Cut the plane by unit circles. Returns the faces and all pairs (disc, face inside it)."""
    discs = shapely.buffer(shapely.points(centres), 1, quad_segs=segments)
    cuts = shapely.union_all(shapely.boundary(discs))
    pieces = shapely.get_parts(shapely.polygonize(shapely.get_parts(cuts)))
    disc, face = shapely.STRtree(shapely.point_on_surface(pieces)).query(discs, "contains")
    return pieces, disc, face


def _faces_by_component(
    sites: Floats, pairs: Ints, r: float, segments: int
) -> Iterator[tuple[Floats, Any, Ints, Ints]]:
    """Each component is drawn about its own origin, so that no other's position costs it digits."""
    for component in components(len(sites), pairs):
        origin = sites[component[0]]
        pieces, disc, face = faces((sites[component] - origin) / r, segments)
        yield origin, pieces, component[disc], face


def polygon_votes(sites: Floats, counts: Ints, pairs: Ints, r: float, segments: int) -> Floats:
    votes = np.zeros(len(sites))
    for _, pieces, site, face in _faces_by_component(sites, pairs, r, segments):
        depth = np.bincount(face, counts[site])
        np.add.at(votes, site, shapely.area(pieces)[face] / depth[face] / np.pi)
    return votes


def cell_shapes(sites: Floats, pairs: Ints, r: float, segments: int) -> dict[frozenset[int], Any]:
    """The polygon or multipolygon of each set of sites, in the scene's own coordinates."""
    shapes: dict[frozenset[int], Any] = {}
    for origin, pieces, site, face in _faces_by_component(sites, pairs, r, segments):
        pieces = shapely.transform(pieces, lambda xy, origin=origin: origin + r * xy)
        # Far from (0, 0), rounding can fold a sliver over itself.
        pieces = shapely.make_valid(pieces, method="structure", keep_collapsed=False)
        covering, parts = defaultdict(set), defaultdict(list)
        for i, k in zip(site.tolist(), face.tolist(), strict=True):
            covering[k].add(i)
        for k, members in covering.items():
            parts[frozenset(members)].append(pieces[k])
        shapes |= {c: p[0] if len(p) == 1 else shapely.union_all(p) for c, p in parts.items()}
    return shapes
