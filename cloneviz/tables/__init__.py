"""From a file to a `Table`: its form, which is read exactly, and nothing of what it means.

formats.py and workbook.py cut a file into rows of cells. grid.py says which cells are numbers.
table.py finds the header, and raises a question wherever the form could be read in two ways.
"""
