"""The Explorer and the darts, with their JavaScript and CSS in static/.

The page owns the scene and makes every edit by itself. Python keeps up, and adds what only it can.
"""
