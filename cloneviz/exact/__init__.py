"""The weights without sampling. routes.py chooses among these ways, by the scene's dimension.

Equal points share a *site*, and `counts` says how many elements sit on each site. A *voter* is a
place in one of the balls, and its *depth* is the number of elements whose balls hold it. An
element's *vote* is the mean of 1/depth over its ball, and its weight is its share of all the votes.
"""
