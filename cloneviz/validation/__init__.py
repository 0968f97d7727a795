"""Testing any estimator against exact weights.

`trials` runs the estimator on each of the `cases`, which pair a scene with its `truth`. Then
`measures` judges the results, and `report` and `plot` show them.
"""

__all__ = ["validate"]
