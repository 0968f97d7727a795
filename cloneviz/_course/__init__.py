"""What the lessons need beside the toolkit: their exercises, and the playground app."""
