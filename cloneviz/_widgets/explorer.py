"""The Explorer: one scene under one or two rules, with the axioms measured live."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from .._axioms.records import AXIOMS
from .._axioms.report import Witness
from .._core.arguments import one_of
from .._rules.catalogue import BUILT_IN, SHAPES_OF_NU, RuleChoice
from .._scene.model import Scene
from .._scene.pane import Pane, pane
from .._scene.ready_scenes import READY_SCENES, STEPS
from .auditor import Auditor
from .scene_state import SceneState
from .scene_widget import DEFAULT_POINTS, SceneWidget, chosen, starting_scene

SETTINGS = (
    "set_box",
    "set_nu",
    "set_norm",
    "show_axioms",
    "open_axiom",
    "open_ready",
    "go_to_step",
)


class Explorer(SceneWidget[SceneState]):
    """A widget in which to drag points, add clones, and watch the weights and the axioms.

    Parameters
    ----------
    points_or_scene : array_like, dict, DataFrame, Scene or Witness
        Points as for `g_r`, or a `Scene`, which keeps the settings that are not given here.
        A witness from `check_axioms` opens on the axiom that it breaks.
    r : float, optional
        The rules' length, by default 1.
    rules : str, callable, dict, or a list of one or two
        A function of the points, or one of "g_r", "f_nu", "uniform", "voronoi",
        "inverse_density", "cluster_average" and "class_uniform". ``{"name": "f_nu", "nu":
        (a, b)}`` gives ν the shape of Beta(a, b). Two rules are shown side by side.
    box : (lower corner, upper corner), optional
        What Voronoi divides, and what the points must stay in.
    norm : {2, 1, math.inf}, optional
        The distance, which makes the balls discs, diamonds or squares. "voronoi",
        "inverse_density" and "cluster_average" stay Euclidean, and their titles say so.
    axioms : bool, str or list of str, optional
        Whether the axioms are measured from the start, or the keys of the only ones to show.
    controls : str or list of str, optional
        The only controls to show, among "rules", "nu", "norm", "r", "name", "clone", "delete",
        "undo", "axioms" and "menu". The points can always be dragged.

    Raises
    ------
    ValueError, TypeError
        If an argument is malformed or past a size limit.

    Notes
    -----
    With more than 15 points in the plane, f_ν is estimated, and the picture says so.

    Examples
    --------
    >>> explorer = Explorer([(0, 0), (3, 0)])
    >>> explorer.add_clone("B")
    'B2'
    >>> explorer.weights
    Weights(A: 0.5000, B: 0.2500, B2: 0.2500; exact)
    """

    def __init__(
        self,
        points_or_scene: Any = DEFAULT_POINTS,
        *,
        r: float | None = None,
        rules: Any = None,
        box: Any = None,
        norm: float | None = None,
        axioms: Any = None,
        controls: Any = None,
    ) -> None:
        state = _starting_state(points_or_scene, r=r, rules=rules, box=box, norm=norm)
        if axioms is not None:
            scene = state.scene.replace(axioms=bool(axioms))
            state = state.but(scene=scene, start=scene)
        keys = chosen(axioms if isinstance(axioms, Iterable) else None, "axioms", AXIOMS)
        self._auditor = Auditor(keys or list(AXIOMS))
        self._choices = [RuleChoice(name) for name in BUILT_IN]  # The reader's own are added.
        super().__init__(state, controls)

    @classmethod
    def ready(cls, name: str, *, axioms: Any = None, controls: Any = None) -> Explorer:
        """Open a ready scene, with a slider and a play button.

        Parameters
        ----------
        name : str
            "circling_clone", "off_centre_pair", "flood", "locality_ring", "conflict",
            "dummy_dimension" or "squares".
        axioms, controls : optional
            What to show, as for `Explorer`.

        Returns
        -------
        Explorer
            At the start of that scene.

        Raises
        ------
        ValueError
            If there is no such scene.

        Examples
        --------
        >>> list(Explorer.ready("circling_clone").points)
        ['A', 'B', 'A2']
        """
        scene = READY_SCENES[one_of(name, "name", READY_SCENES)].at(0, 1)[0]
        return cls(SceneState(scene, scene).open_ready(name), axioms=axioms, controls=controls)

    def _commands(self) -> dict[str, Callable[..., SceneState]]:
        settings = {name: getattr(SceneState, name) for name in SETTINGS}
        return super()._commands() | settings | {"set_rule": self._set_rule, "audit": self._audit}

    def _set_rule(self, state: SceneState, side: int, choice: int | None) -> SceneState:
        return state.set_rule(side, None if choice is None else self._choices[choice])

    def _audit(self, state: SceneState, **effort: float) -> SceneState:
        self._auditor.measure(state.scene, state.axiom, **effort)
        return state

    def _open(self, state: SceneState, scene: Scene) -> SceneState:
        """A file names a user's rule but holds no code, so look among those seen here."""
        known = {rule.name: rule for rule in self._choices if rule.function}
        rules = [known.get(r.name, r) if r.is_own and not r.function else r for r in scene.rules]
        return state.open(scene.replace(rules=rules))

    def _choice_number(self, rule: RuleChoice) -> int:
        known = [(choice.name, choice.is_own, choice.function) for choice in self._choices]
        if (rule.name, rule.is_own, rule.function) not in known:
            self._choices.append(rule)
            return len(known)
        return known.index((rule.name, rule.is_own, rule.function))

    def _describe(self, state: SceneState) -> dict[str, Any]:
        described = super()._describe(state)
        described["choices"] = {
            "rules": [rule.about.title for rule in self._choices],
            "nu": SHAPES_OF_NU,
            "ready": {name: ready.title for name, ready in READY_SCENES.items()},
        }
        if state.scene.axioms:
            described |= self._auditor.describe(state.scene) | {"openAxiom": state.axiom}
        if state.ready:
            ready = READY_SCENES[state.ready]
            texts = {"title": ready.title, "caption": ready.caption, "slider": ready.slider}
            position = {"step": state.step, "steps": STEPS, "reading": state.reading}
            described["ready"] = {"name": state.ready} | texts | position
        return described

    def _describe_pane(self, state: SceneState, shown: Pane) -> dict[str, Any]:
        described = super()._describe_pane(state, shown)
        described["choice"] = self._choice_number(shown.rule)
        described["hasBalls"] = shown.rule.about.takes_norm and described["hasLength"]
        described["nu"] = shown.rule.nu if shown.rule.about.takes_nu else None
        if state.ready and READY_SCENES[state.ready].compares:
            described["before"] = _without_clones(state.scene, shown.rule)
        return described


def _starting_state(source: Any, **settings: Any) -> SceneState:
    if isinstance(source, SceneState):
        return source
    scene, axiom = (source.scene, source.axiom) if isinstance(source, Witness) else (source, "")
    scene = starting_scene(scene, **settings)
    return SceneState(scene, scene, axiom=axiom)


def _without_clones(scene: Scene, rule: RuleChoice) -> dict[int, float] | None:
    """Each family's weight in the plane, if it had only its first member."""
    founders = {e.family: e._replace(at=e.at[:2]) for e in reversed(scene.elements)}
    box = scene.box and [corner[:2] for corner in scene.box]
    weights = pane(scene.replace(elements=founders.values(), box=box), rule).weights
    return None if weights is None else dict(zip(founders, weights, strict=True))
