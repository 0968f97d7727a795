"""The cells of `definition.g_r`, cut one connected component at a time to keep their digits."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from ..._core.arrays import Floats, Ints
from ..._core.progress import progress_bar
from .areas import Sizes
from .neighbours import components
from .squares import TO_SQUARES


class Faces:
    """The pieces into which the balls' outlines cut the plane. A cell may have several."""

    def __init__(self, sites: Floats, pairs: Ints, r: float, norm: float, segments: int) -> None:
        self.sites, self.pairs, self.r, self.norm, self.segments = sites, pairs, r, norm, segments
        # Diamonds are cut as squares, whose corners and crossings need no rounding.
        self.turn = TO_SQUARES if norm == 1 else np.eye(2)

    def sizes(self) -> Sizes:
        """Each cell's area, in units of r²."""
        sizes: Sizes = defaultdict(float)
        for _, pieces, keys in self._by_component():
            areas = shapely.area(pieces) / abs(np.linalg.det(self.turn))
            for key, area in zip(keys, areas.tolist(), strict=True):
                sizes[key] += area
        return {key: area for key, area in sizes.items() if key}

    def shapes(self) -> dict[int, Any]:
        """Each cell's polygon or multipolygon, in the scene's own coordinates."""
        parts, back = defaultdict(list), self.r * np.linalg.inv(self.turn)
        for origin, pieces, keys in self._by_component():
            pieces = shapely.transform(pieces, lambda xy, origin=origin: origin + xy @ back)
            # Far from (0, 0), rounding can fold a sliver over itself.
            pieces = shapely.make_valid(pieces, method="structure", keep_collapsed=False)
            for key, piece in zip(keys, pieces, strict=True):
                parts[key].append(piece)
        return {key: p[0] if len(p) == 1 else shapely.union_all(p) for key, p in parts.items()}

    def _by_component(self) -> Iterator[tuple[Floats, Any, list[int]]]:
        """Its origin, its faces about that origin in units of r, and each face's cell."""
        with progress_bar("cutting", total=len(self.sites), unit="balls") as progress:
            for component in components(len(self.sites), self.pairs):
                origin = self.sites[component[0]]
                balls = self._balls((self.sites[component] - origin) / self.r @ self.turn)
                cuts = shapely.union_all(shapely.boundary(balls))
                pieces = shapely.get_parts(shapely.polygonize(shapely.get_parts(cuts)))
                inner = shapely.point_on_surface(pieces)
                tree, xy = shapely.STRtree(inner), shapely.get_coordinates(inner)
                bits = np.zeros((len(pieces), component[-1] // 8 + 1), np.uint8)
                for site, ball in zip(component.tolist(), balls, strict=True):
                    near = tree.query(ball)
                    bits[near[shapely.contains_xy(ball, xy[near])], site // 8] |= 1 << site % 8
                    progress.update()
                yield origin, pieces, [int.from_bytes(row, "little") for row in bits]

    def _balls(self, centres: Floats) -> Any:
        if self.norm == 2:
            return shapely.buffer(shapely.points(centres), 1, quad_segs=self.segments)
        return shapely.box(*(centres - 1).T, *(centres + 1).T)
