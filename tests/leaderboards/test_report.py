"""The HTML report, and what the leaderboard widget tells its page."""

import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from helpers import PretendPage

import cloneviz as cv
from cloneviz.leaderboards.report import RankingFiles


def report_of(scores, **options):
    why = cv.explain(scores, **options)
    return why, RankingFiles(why, "Title", why.settings, 0).html()


def section(content, title):
    return BeautifulSoup(content, "html.parser").find("h2", string=title).find_next("tbody")


@pytest.mark.parametrize("by", ["mean", "borda"])
def test_every_model_that_moved_is_explained(by):
    why, content = report_of(cv.load_example("bbh"), by=by)
    moves = (why.rankings["plain rank"] - why.rankings["weighted rank"]).abs()
    rows = [[x.text for x in row("td")] for row in section(content, "Why they moved")("tr")]
    assert {row[0] for row in rows} == set(moves.index[moves > 0])
    name, _, _, helped, held, _ = rows[0]
    assert moves[name] == moves.max()
    gains = why.model(name).iloc[:-1] * (-1 if by == "borda" else 1)
    assert helped.startswith(gains.idxmax())
    assert held.startswith(gains.idxmin())
    assert (b"negative part helps" in content) == (by == "borda")

    chart = BeautifulSoup(content, "html.parser").find(class_="cv-rankings")
    assert [row["title"] for row in chart.select("div.cv-chosen")] == [name, name]
    assert len(chart("path")) == len(moves)


def test_a_report_in_which_nobody_moves_says_so():
    content = report_of(pd.DataFrame({"a": [1.0, 2.0]}, ["x", "y"]))[1]
    assert b"No model moved" in content
    assert content.count(b'class="cv-level"') == 2


def test_thousands_of_models_give_a_report_of_a_sensible_size():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((3000, 1)) + rng.random((3000, 6)), columns=[*"abcdef"])
    content = report_of(table.assign(again=table["a"]))[1]
    assert content.count("→".encode()) > 2500
    assert len(content) < 1_500_000


def test_a_report_of_an_attack_has_a_banner_and_its_settings_are_words():
    board, downloads = cv.LeaderboardExplorer("pythia"), []
    board._download = lambda name, data: downloads.append(BeautifulSoup(data, "html.parser"))
    page = PretendPage(board)
    for copies in (0, 3):
        page.send(do="attack", copies=copies)
        assert not page.send(do="export", kind="html")
    honest, attacked = downloads
    assert honest.find(class_="banner") is None
    assert "added 3 copies" in attacked.find(class_="banner").text
    settings = {row.th.text: row.td.text for row in attacked.find(class_="settings")("tr")}
    assert (settings["Ranked by"], settings["Standard errors"]) == ("the mean score", "used")
    assert not re.search(r"\w=|None|True", attacked.text)


def test_borda_is_explained_without_rounding_noise():
    why = PretendPage(cv.LeaderboardExplorer("bbh", by="borda", tab="why")).shown["why"]
    assert "lower is better" in why["story"]
    assert {x["name"]: x["text"] for x in why["parts"]}["(all models alike)"] == "0"
