"""Clone-robust weights: compute them, drag them, and watch the axioms break.

>>> import cloneviz as cv
>>> cv.g_r({"A": (0, 0), "B": (3, 0), "clone of B": (3, 0)}, r=1)
Weights(A: 0.5000, B: 0.2500, clone of B: 0.2500; exact)
"""

from ._exact.cells import cells
from ._sampling.bounds import sample_size
from ._voting import f_nu, g_r, single_weight
from ._weights import Weights

__version__ = "0.1.0"
