"""Score tables: reading them, weighing their tasks and ranking their models."""
