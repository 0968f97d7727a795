"""The size limits and tolerances of the core.

docs/formats-and-limits.md explains each of them, and a test checks that it gives the same values.
"""

# Limits on any input. A length in this range can be squared without overflowing or rounding to 0.
MAX_POINTS = 1_000_000
MAX_COORDINATES = 20_000
SMALLEST_LENGTH = 1e-100
LARGEST_LENGTH = 1e100

# Limits on exact weights. A site is a place with at least one point on it, so equal points count
# as a single site.
MAX_OVERLAPPING_PAIRS = 20_000_000
MAX_SQUARES = 2_000
MAX_SPHERE_PAIRS = 5_000_000
MAX_CELL_SITES = 10_000
MAX_CELL_PAIRS = 100_000
MAX_POLYGON_CORNERS = 5_000_000
MAX_SITES_IN_SPACE = 50_000
MAX_SYMBOLIC_LINE_SITES = 1_000
MAX_SYMBOLIC_PLANE_SITES = 8

# The slower exact computations have two limits each. Past the first, method="auto" estimates the
# weights instead. Past the second, method="exact" refuses too. Between the two limits for spheres,
# "auto" takes whichever way is likely to be quicker.
MAX_SPHERE_WORK = (5e6, 5e9)
MAX_FLAT_SITES = (30, 300)
MAX_SOLID_SITES = (6, 60)
MAX_F_NU_LINE_SITES = (300, 2_000)
MAX_F_NU_PLANE_SITES = (30, 300)
MAX_F_NU_SPACE_SITES = (10, 60)
MAX_F_NU_HIGHER_SITES = (2, 12)

# Limits on estimates. One unit of work is what it costs the fast estimator to test whether one
# voter lies in one ball. The fast estimator counts only the sites whose balls meet another.
MAX_ESTIMATED_POINTS = 5_000
MAX_SAMPLES = 2**24
MAX_WORK = 3e11
MAX_SHARING_POINTS = 2_000
MAX_ESTIMATOR_CALLS = 1_000_000
FEWEST_STAR_DIMENSIONS = 7  # In fewer, the integrands have kinks too sharp for our fixed grids.

# The other rules, and the axiom checker.
MAX_MATRIX_ELEMENTS = 2_000
MAX_GRAPH_ELEMENTS = 300
MAX_VORONOI_SITES = 5_000
MAX_DENSITY_POINTS = 20_000
MAX_COPIES = 400  # In `worst_attack`.
MAX_CHECKER_COORDINATES = 1_000

# Scenes, widgets and their files.
MAX_SCENE_POINTS = 500
MAX_SCENE_COORDINATES = 2_000
MAX_STORY_COORDINATES = 500_000
LARGE_PAGE_BYTES = 3_000_000  # `cloneviz export` writes a larger page too, but says so.
MAX_LABEL_LENGTH = 500
MAX_SCENE_BYTES = 40_000_000
MAX_WEIGHTS_BYTES = 200_000_000
MAX_DARTS_POINTS = 60
MAX_THROWS = 20_000

# Tolerances.
EXACT_ERROR = 1e-12
SPACE_ERROR = 1e-11
F_NU_ERROR = 5e-9
FLAT_SET_ERROR = 2e-8
STAR_ERROR = 1e-6
TABLE_ERROR = 1e-6  # An estimator would need about 10¹² independent samples to notice this.
DEFAULT_TOL_SHARE = 0.05
NEGLIGIBLE_OVERLAP = 1e-9
DISTANCE_SLACK = 1e-6  # This much allows for distances computed in single precision.
SMALLEST_GAP = 1e-5


# The wing's size limits and tolerances. A test holds docs/formats-and-limits.md to this file.


# The widget.
MAX_WIDGET_TASKS = 1_000
MAX_UPLOAD_BYTES = 8_000_000  # Jupyter drops the connection at 10 MiB a message.

# Score tables.
MAX_MODELS = 20_000
MAX_TASKS = 5_000
MAX_SCORES = 2_000_000
MAX_TABLE_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_MARKUP_TAGS = 1_000_000
MAX_RESULT_FILES = 200_000
MAX_COMPARED_MODELS = 3_000
MAX_EXPLAINED_GRAPH_TASKS = 200
MAX_RESAMPLES = 10_000

# Tolerances.
SCORE_TIE = 1e-8
