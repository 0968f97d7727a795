"""What the benchmarks share: one thread, a stopwatch and a table."""

import time

import pandas as pd
from threadpoolctl import threadpool_limits


def one_thread():
    return threadpool_limits(1)


def timed(function, *args, **options):
    """The result of the call, and the seconds that it took."""
    start = time.perf_counter()
    result = function(*args, **options)
    return result, time.perf_counter() - start


def show(rows):
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.4g}".format), flush=True)
