"""From a file to `Scores`, one way: bytes → `Grid` → `Cells` → `Layout` → `Scores`.

Each stage returns a frozen value that carries its own notes. read.py joins them up.
"""
