"""From a file to `Scores`. Start at read.py, which takes a table through three steps.

First, formats.py turns the bytes into a `Grid` of cells. Then layout.py, roles.py and directions.py
look at the grid and make a `Plan`, with the evidence for each part of it. Last, `plan.apply`
carries the plan out, and guesses nothing.

Result files need no guesses. result_folders.py finds them, and lm_eval.py or mteb.py reads them.
"""
