"""What the lessons need beside the toolkit: figures, questions, exercises, and the playground."""
