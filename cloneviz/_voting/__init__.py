"""Local voting: the fast versions of `cloneviz.definition`, exact or sampled.

Vocabulary: equal points share a *site*, and `counts` says how many sit on each. An element's
*vote* is the mean of 1/depth over its ball. Weights are votes divided by their total.
"""
