"""From a file to `Scores`, in three steps.

`formats/` turns bytes into a `Grid` of cells. `guessing/` looks at the grid and makes a `Plan`,
with the evidence for each part of it. `plan.apply` then carries the plan out, and guesses nothing.
Folders of result files need no guesses, and have their own readers in `results/`.
"""
