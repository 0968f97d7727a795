"""Deterministic routes to the weights."""
