"""Testing any estimator against exact weights.

validate.py runs the estimator on the scenes of cases.py, and compares it with the weights from
truth.py. result.py and error_plots.py show what it found. validate_command.py does the same for a
program in any language.
"""
