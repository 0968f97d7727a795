"""From a file to `Scores`. Start at read.py.

`cloneviz.tables` reads a table's form, and these files say what it means. layout.py finds the
models and the tasks, roles.py what is neither, and directions.py which way is better. Each keeps to
the default unless the file states something else, or its values prove it. Anything else that looks
suspicious becomes a question.

Result files need no questions. result_folders.py finds them, and lm_eval.py or mteb.py reads them.
"""
