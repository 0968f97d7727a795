"""Testing a rule against the axioms by running it.

Most axioms say that some difference in weight must vanish as a distance δ shrinks. Clone fairness,
for example, says that two points δ apart must come to weigh the same. We use these words:

- A *scene* is a set of points. In most of these files it is a plain n × d array.
- A *gap* is how far one comparison is from what an axiom asks. If the two points above weigh 0.1
  and 0.4, the gap is 0.3. A gap is *open* if it is too large to be rounding or sampling noise.
- A *probe* is a function that takes δ, builds the scenes for that δ, and returns their gap.
- A *violation* is a gap that stays open as δ shrinks, while the number of points stays fixed.
- A *witness* is a small scene that shows a violation to the user.
- A *way* is a direction in which to move, so that `point + delta * way` is about δ from `point`.
  A way for a whole scene has one row for each point.

Start with gaps.py, and then read one axiom in statements.py. `check_axioms`, in checker.py, runs
the probes on scenes of its own making. The Explorer has experiments of its own, which start from
the scene on screen. They are in widgets/static/experiments/.
"""
