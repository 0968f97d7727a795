"""Monte Carlo routes to the weights: the paper's four algorithms, and a fast one."""
