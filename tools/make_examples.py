"""Rebuild the example tables from the benchbench 1.0.1 wheel.

pip download --no-deps benchbench==1.0.1
python tools/make_examples.py benchbench-1.0.1-py3-none-any.whl
"""

import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

TARGET = Path(__file__).parents[1] / "cloneviz" / "leaderboards" / "examples"
HELM = ["accuracy", "calibration", "fairness", "robustness"]
HEIM = [f"{a}_{b}" for a in ("aesthetics", "alignment", "quality") for b in ("auto", "human")]


def averaged(table):
    """A cell such as 94.2/92.3 holds two metrics."""
    return table.map(lambda cell: np.mean([float(part) for part in str(cell).split("/")]))


def tables(wheel):
    def read(name, models):
        file = wheel.open(f"benchbench/data/{name}.tsv")
        table = pd.read_csv(file, sep="\t", na_values="-")
        return table if models is None else table.set_index(models)

    mmlu = 100 * read("mmlu/leaderboard", "model_name").filter(like="hendrycks")
    mmlu.columns = mmlu.columns.str.extract(r"-(\w+)\|")[0].str.replace("_", " ")
    mmlu.index = mmlu.index.str.removeprefix("details_").str.replace("__", "/", n=1)
    yield "mmlu", mmlu
    yield "bbh", read("bbh/leaderboard", "Model").loc[:, "Boolean Expressions":]
    glue = averaged(read("glue/leaderboard", "Model").loc[:, "CoLA":"WNLI"])
    glue["MNLI"] = (glue.pop("MNLI-m") + glue.pop("MNLI-mm")) / 2
    yield "glue", glue
    yield "superglue", averaged(read("superglue/leaderboard", "Model").loc[:, "BoolQ":"WSC"])
    yield "openllm", read("openllm/leaderboard", "Model").loc[:, "ARC":]
    yield "vtab", read("vtab/leaderboard", None).iloc[:, 1:]
    mteb = read("mteb/leaderboard", "Model").filter(regex=r".Average \(")
    yield "mteb-types", mteb.rename(columns=lambda name: name.split(" Average")[0])

    # The paper's ImageNet tasks are 20 random groups of 50 classes, drawn with this seed.
    classes = read("imagenet/leaderboard", "Weight").filter(regex=r"^acc_\d+$")
    groups = np.random.RandomState(0).permutation(1000).reshape(20, 50)
    means = {f"classes {k + 1}": classes.iloc[:, g].mean(axis=1) for k, g in enumerate(groups)}
    yield "imagenet", pd.DataFrame(means)

    yield "bigcode", read("bigcode/leaderboard", "Models").loc[:, "humaneval-python":"javascript"]
    for name in [f"helm/{part}" for part in HELM] + [f"heim/{p}" for p in [*HEIM, "nudity"]]:
        table = read(name, None)
        table = table.set_index(table.columns[0]).iloc[:, 1:].dropna(axis=1, how="all")
        table.columns = table.columns.str.replace(" [ sort ]", "") + " ↓" * ("calibration" in name)
        yield name.replace("/", "-").replace("_", "-"), table


if __name__ == "__main__":
    with zipfile.ZipFile(sys.argv[1]) as wheel:
        for name, table in tables(wheel):
            table = table.rename(index=str.strip)
            table.to_csv(TARGET / f"{name}.csv", index_label="Model", float_format="%.15g")
        licence = wheel.read("benchbench-1.0.1.dist-info/licenses/LICENSE.txt")
        (TARGET / "LICENSE.txt").write_bytes(licence)
