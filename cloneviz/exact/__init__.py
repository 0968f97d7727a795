"""Ways to compute the weights without sampling. Start with routes.py, which chooses among them."""
