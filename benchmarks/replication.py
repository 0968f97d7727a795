"""Zhang and Hardt's trade-off between diversity and sensitivity, on the tables that we ship."""

import numpy as np
import pandas as pd
from common import show

import cloneviz as cv

HEIM = [f"heim-{a}-{b}" for a in ("aesthetics", "alignment", "quality") for b in ("auto", "human")]
HELM = ["helm-accuracy", "helm-fairness", "helm-robustness"]
TABLES = {
    "cardinal": ["glue", "superglue", "openllm", "mmlu", "bbh", "vtab", "imagenet"],
    "ordinal": ["bigcode", "heim-nudity", *HEIM, *HELM],
}

if __name__ == "__main__":
    rng = np.random.default_rng(0)
    extremes = {
        "constant": pd.DataFrame(np.tile(rng.random((100, 1)), 100)),
        "random": pd.DataFrame(rng.random((100, 100))),
    }
    for kind, names in TABLES.items():
        tables = {name: cv.load_example(name) for name in names} | extremes
        found = pd.DataFrame(
            [
                (k, cv.diversity(t), cv.sensitivity(t, kind).kendall_distance)
                for k, t in tables.items()
            ],
            columns=[kind, "diversity", "τ"],
        )
        show(found)
        both, real = (x["τ"].corr(x["diversity"]) for x in (found, found[: len(names)]))
        print(f"correlation: {both:.2f} with the extremes, {real:.2f} without\n")
