"""Rebuild the tables that `course.data` gives.

    python tools/make_course_data.py house-votes PATH/vote.arff
    python tools/make_course_data.py mteb-descriptions

vote.arff is among the examples of Debian's package weka. The second table needs the packages mteb
and sentence-transformers, and downloads a model. Neither script needs cloneviz to be installed.
"""

import sys
from pathlib import Path

import pandas as pd

PACKAGE = Path(__file__).parents[1] / "cloneviz"
MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def house_votes(arff):
    header, _, rows = Path(arff).read_text().partition("@data")
    names = [line.split("'")[1] for line in header.splitlines() if line.startswith("@attribute")]
    cells = [row.replace("'", "").split(",") for row in rows.splitlines() if row[:1] in ("'", "?")]
    table = pd.DataFrame(cells, columns=names).set_index("Class").rename_axis("party")
    return table.map({"y": 1, "n": -1}.get).astype("Int64")


def mteb_descriptions():
    import mteb
    from sentence_transformers import SentenceTransformer

    tasks = pd.read_csv(PACKAGE / "leaderboards/examples/mteb.csv", index_col=0).columns
    texts = [f"{name}: {mteb.get_task(name).metadata.description}" for name in tasks]
    points = SentenceTransformer(MODEL).encode(texts, normalize_embeddings=True)
    return pd.DataFrame(points, index=tasks.rename("task")).astype(float).round(4)


if __name__ == "__main__":
    name, *arguments = sys.argv[1:]
    table = {"house-votes": house_votes, "mteb-descriptions": mteb_descriptions}[name](*arguments)
    table.to_csv(PACKAGE / "course" / "data" / f"{name}.csv")
