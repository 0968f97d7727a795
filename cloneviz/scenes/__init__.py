"""Scenes: the points and settings that a widget shows, and that a scene file stores."""
