"""Monte Carlo routes to the weights: the paper's four algorithms, and a fast one.

A `job.Job` says what is to be estimated. A function in `algorithms`, `union` or `sobol` turns the
job into an estimator, and `stopping` runs the estimator until its error bars are narrow enough.
The bars come from `error_bars`, and `rare_events` widens them for what no sample has seen.

Start reading at `algorithms`, which stays close to `cloneviz.definition`. The fast estimator is
`sobol`. It gets its samples from `offsets`, and tests them with `membership`.
"""
