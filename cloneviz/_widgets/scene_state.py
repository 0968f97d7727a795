"""All that a widget with a scene shows, as one frozen value, and the commands that change it."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from .._axioms.records import AXIOMS
from .._core.arguments import one_of, whole
from .._core.points import as_box
from .._rules.catalogue import RuleChoice
from .._scene import edits
from .._scene.file import norm_from_json
from .._scene.model import Corners, Element, Scene, coordinates
from .._scene.pane import Pane, pane
from .._scene.ready_scenes import READY_SCENES, STEPS


@dataclass(frozen=True)
class SceneState:
    scene: Scene
    start: Scene  # What Reset goes back to.
    ready: str = ""  # The ready scene's name, if this is one.
    step: int = 0
    axiom: str = ""  # The one that is open.
    # Settings of rules that are not on show, for when they come back.
    spare_nu: tuple[float, float] = (1.0, 1.0)
    spare_box: Corners | None = None

    @cached_property
    def panes(self) -> list[Pane]:
        return [pane(self.scene, rule) for rule in self.scene.rules]

    @property
    def reading(self) -> str:
        """What a ready scene's slider reads, unless the points have since been moved."""
        placed, reading = READY_SCENES[self.ready].at(self.step / STEPS, self.scene.r)
        has_its_box = placed.box is None or self.scene.box in (None, placed.box)
        return reading if placed.elements == self.scene.elements and has_its_box else ""

    def but(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)

    def element(self, id: int) -> Element:
        for element in self.scene.elements:
            if element.id == id:
                return element
        raise ValueError("That point is no longer in the scene.")

    def select(self, id: int) -> Self:
        return self.but(scene=self.scene.replace(selected=self.element(id).id))

    def move(self, id: int, to: Any) -> Self:
        element = self.element(id)
        moved = element._replace(at=edits.placed(to, element.at))
        return self.but(scene=edits.change(self.scene, moved))

    def rename(self, id: int, label: str) -> Self:
        renamed = self.element(id)._replace(label=label.strip())
        return self.but(scene=edits.change(self.scene, renamed))

    def add(self, at: Any = None) -> Self:
        return self.but(scene=edits.add(self.scene, at))

    def clone(self, id: int, offset: Any = None) -> Self:
        return self.but(scene=edits.clone(self.scene, self.element(id), offset))

    def near_clones(self, id: int, count: int) -> Self:
        return self.but(scene=edits.near_clones(self.scene, self.element(id), count))

    def delete(self, id: int) -> Self:
        return self.but(scene=edits.remove(self.scene, self.element(id)))

    def fit(self) -> Self:
        return self.but(scene=self.scene.replace(view=None))

    def keep_in_view(self) -> Self:
        return self.but(scene=edits.keeping_in_view(self.scene))

    def set_r(self, r: Any) -> Self:
        changed = self.but(scene=self.scene.replace(r=r))
        return changed.go_to_step(self.step) if self.ready and self.reading else changed

    def set_box(self, box: Any) -> Self:
        """Set the corners' first two coordinates, which are the ones that are drawn."""
        corners = np.array(self.scene.box)
        corners[:, :2] = as_box(box)
        return self.but(scene=self.scene.replace(box=corners))

    def set_norm(self, norm: Any) -> Self:
        return self.but(scene=self.scene.replace(norm=norm_from_json(norm)))

    def set_nu(self, nu: Any) -> Self:
        rules = [
            {"name": rule.name, "nu": nu} if rule.about.takes_nu else rule
            for rule in self.scene.rules
        ]
        return self.but(scene=self.scene.replace(rules=rules))

    def set_rule(self, side: int, rule: RuleChoice | None) -> Self:
        """Put a rule on one side, or none. ν and Voronoi's box go and return with their rule."""
        scene, rules = self.scene, list(self.scene.rules)
        nu = next((old.nu for old in rules if old.about.takes_nu), self.spare_nu)
        if rule and rule.about.takes_nu:
            rule = dataclasses.replace(rule, nu=nu)
        rules[side : side + 1] = [rule] if rule else []
        spare_box = scene.box or self.spare_box
        box = _holding(spare_box, scene) if self._wants_box(rules) else None
        return self.but(scene=scene.replace(rules=rules, box=box), spare_nu=nu, spare_box=spare_box)

    def show_axioms(self, on: bool) -> Self:
        return self.but(scene=self.scene.replace(axioms=on))

    def open_axiom(self, key: str) -> Self:
        return self.but(axiom=one_of(key, "key", AXIOMS))

    def open(self, scene: Scene) -> Self:
        return self.but(scene=scene, start=scene, ready="", step=0, spare_box=None)

    def open_ready(self, name: str) -> Self:
        ready = READY_SCENES[one_of(name, "name", READY_SCENES)]
        return self.open(ready.at(0, 1)[0]).but(ready=name, axiom=ready.axiom)

    def go_to_step(self, step: int) -> Self:
        """Place a ready scene's points. The rules and r stay as the reader set them."""
        step = min(whole(step, "step", least=0), STEPS)
        placed = READY_SCENES[self.ready].at(step / STEPS, self.scene.r)[0]
        box = placed.box if self._wants_box(self.scene.rules) else None
        scene = self.scene.replace(elements=placed.elements, box=box, selected=placed.selected)
        return self.but(scene=scene, step=step)

    def reset(self) -> Self:
        return self.but(scene=self.start, step=0, spare_box=None)

    def _wants_box(self, rules: Any) -> bool:
        """A box that came without Voronoi was given to keep the points in, so it stays."""
        is_fence = self.start.box and not any(rule.needs_box for rule in self.start.rules)
        return bool(is_fence) or any(rule.needs_box for rule in rules)


def _holding(box: Corners | None, scene: Scene) -> Any:
    """The box, grown to hold any points that have left it."""
    points = coordinates(scene)
    if box is None or len(box[0]) != points.shape[1]:
        return None
    return np.minimum(box[0], points.min(axis=0)), np.maximum(box[1], points.max(axis=0))
