"""The weights by sampling: the paper's four algorithms, and a fast one.

Start with algorithms.py, which stays close to `cloneviz.definition`. The fast estimator is in
sobol.py. It draws its samples with offsets.py, and tests them with membership.py. Any of them is
run by estimator.py until the bars from error_bars.py are narrow enough.
"""
