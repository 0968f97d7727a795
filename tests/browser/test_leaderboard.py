import re

from lab import downloaded, is_in_sight, press, python, settle, type_into, widget
from playwright.sync_api import expect

import cloneviz as cv


def test_every_control(notebook):
    page = notebook("b = cv.LeaderboardExplorer('bbh'); b")
    board = widget(page)
    type_into(board, "Value of copies", "30")
    climbs = board.locator(".cv-card").evaluate_all(
        "cards => cards.map(card => card.dataset.before - card.dataset.after)"
    )
    assert climbs[0] > climbs[1]
    assert all(is_in_sight(part) for part in board.locator(".cv-card, div.cv-chosen").all())
    assert board.bounding_box()["height"] <= 536
    board.get_by_label("noise", exact=True).press("ArrowRight")
    expect(board.get_by_label("Value of noise")).to_have_value("0.15")
    board.get_by_label("Model to boost").select_option("GPT-4")
    expect(board.locator(".cv-card b").first).to_have_text("1 → 1")

    board.get_by_label("Table", exact=True).select_option("helm-accuracy")
    expect(board.locator(".cv-unlisted")).to_contain_text("38 of 67 have gaps")
    board.get_by_label("Gaps", exact=True).select_option("available")
    board.get_by_label("Rank by").press("ArrowDown")
    page.keyboard.press("x")
    type_into(board, "Value of r", "1.234")
    expect(board.locator(".cv-weighted > *")).to_have_count(67)
    press(board, "Undo")
    board.get_by_role("tab", name="Tasks").click()
    board.locator(".cv-row").first.click()
    settle(board)
    heaviest = python(page, "b.weights.to_series().idxmax()")
    expect(board.locator(".cv-tasks")).to_contain_text(f"Sharing: {heaviest}")
    board.get_by_role("tab", name="Table").click()
    expect(board.locator(".cv-notes")).to_contain_text("borda")


def test_uploads_and_downloads(notebook, tmp_path):
    board = widget(notebook("cv.LeaderboardExplorer('glue')"))
    file, alert = tmp_path / "scores.csv", board.get_by_role("alert")

    def upload(content):
        file.write_text(content)
        board.locator("input[type=file]").set_input_files(file)

    upload("model,a,b\nx,1,2\ny,oops,3\nz,2,1\n")
    expect(board.locator(".cv-notes")).to_contain_text("Line 3, column 'a'")
    type_into(board, "Gaps are", "oops")
    expect(board.locator(".cv-notes")).to_contain_text("3 models ('x', 'y', 'z') on 2 tasks")
    upload("%PDF-1.7")
    expect(alert).to_contain_text("a PDF")
    assert is_in_sight(alert)
    upload("1," * 5_000_000)
    expect(alert).to_contain_text("up to 8 MB")
    upload("model;<b>a</b>;b\n=1+1;9,5;2\n<img src=x>;3;3\nz;2;1\n")
    expect(board.locator(".cv-notes")).to_contain_text("<img src=x>")
    board.get_by_role("tab", name="Ranking").click()
    expect(board.locator(".cv-weighted span")).to_have_text(["=1+1", "<img src=x>", "z"])
    assert board.locator("img").count() == 0
    board.get_by_label("Table", exact=True).select_option("vtab")
    expect(board.locator(".cv-weighted span")).to_have_count(16)
    board.get_by_label("Table", exact=True).select_option(label="scores.csv")
    assert "\n'=1+1," in downloaded(board, "Download CSV").read_text(encoding="utf-8")
    assert cv.Weights.load(downloaded(board, "Download weights")).labels == ("<b>a</b>", "b")


def test_an_upload_is_settled_on_the_page(notebook, tmp_path):
    page = notebook("b = cv.LeaderboardExplorer('glue'); b")
    board, file = widget(page), tmp_path / "long.csv"
    notes = board.locator(".cv-notes")
    file.write_text("net,dataset,top1,top5\nu,s,1,8\nu,t,2,9\nu,w,7,9\nv,s,3,4\nv,t,4,5\nv,w,8,8")
    board.locator("input[type=file]").set_input_files(file)
    press(board, "'net' names models")
    expect(notes.locator(".cv-doubt").first).to_contain_text("any of 'top1', 'top5'")
    assert "score=" not in notes.inner_text()
    press(board, "'top5'")
    expect(notes).to_contain_text("scores from 'top5'")
    assert python(page, "b.rankings.index[0]") == "u"
    board.get_by_label("Role of s").select_option("lower")
    board.get_by_label("Role of w").select_option("drop")
    expect(notes).to_contain_text("on 2 tasks ('s', 't')")
    expect(notes).to_contain_text("lower is better on 's' but higher on the rest")
    press(board, "Undo")
    expect(notes).to_contain_text("on 3 tasks")

    file.write_text(
        "| x | p | q |\n|-|-|-|\n| a | 1 | 2 |\n| b | 4 | 3 |"
        "\n\n# Next\n\n| x | r | s |\n|-|-|-|\n| c | 1,500 | 2 |\n| d | 4 | 3 |"
    )
    board.locator("input[type=file]").set_input_files(file)
    board.get_by_role("button", name="The table").first.click()
    expect(notes).to_contain_text("2 models ('a', 'b')")
    board.get_by_role("checkbox", name="b").uncheck()
    expect(notes).to_contain_text("1 model ('a')")
    board.get_by_role("button", name="Next").click()
    expect(notes).to_contain_text("a decimal mark or a thousands mark")
    press(board, "It is written 0,5")
    press(board, "They are tasks")
    expect(notes).to_contain_text("2 models ('r', 's')")

    file.write_text("task,group\nc,one\nd,two")
    with page.expect_file_chooser() as chooser:
        press(board, "Upload groups")
    chooser.value.set_files(file)
    board.get_by_role("tab", name="Tasks").click()
    expect(board.get_by_label("Group of this task")).to_have_value(re.compile("^(one|two)$"))
    assert board.bounding_box()["height"] <= 536


def test_groups_and_explanations(notebook):
    page = notebook("b = cv.LeaderboardExplorer('pythia', tab='tasks'); b")
    board, share = widget(page), "b.weights.to_series().filter(like='hendrycks').sum().round(2)"
    assert python(page, share) == 0.11
    board.locator(".cv-row[data-label=wsc]").first.click()
    settle(board)
    type_into(board, "Group of this task", "MMLU")
    assert python(page, "b.weights['sciq']") == 1 / 8
    board.get_by_label("Weigh by").select_option(label="scores alone")
    expect(board.get_by_role("tab", name="Table")).to_have_attribute("data-doubts", "1")
    assert python(page, share) == 0.74
    board.get_by_role("tab", name="Why").click()
    board.get_by_label("Model to explain").select_option("pythia-70m")
    expect(board.locator(".cv-parts")).to_contain_text("In all")
    board.get_by_role("tab", name="Ranking").click()
    type_into(board, "Value of copies", "3")
    assert "added 3 copies" in downloaded(board, "Download report").read_text(encoding="utf-8")
    assert downloaded(board, "Download xlsx").read_bytes().startswith(b"PK")


def test_a_lesson_shows_only_what_it_needs(notebook):
    page = notebook(
        "cv.LeaderboardExplorer('bbh', controls=['ranking', 'attack'])",
        "cv.LeaderboardExplorer('pythia', controls=['tasks', 'why', 'weigh_by'])",
    )
    board = widget(page)
    type_into(board, "Value of copies", "20")
    expect(board.locator(".cv-card b").first).to_contain_text("→")
    expect(board.locator("button:visible")).to_have_count(0)
    board = widget(page, 1)
    expect(board.get_by_role("tab")).to_have_text(["Tasks", "Why"])
    expect(board.locator("select:visible, input:visible")).to_have_count(1)
    board.get_by_label("Weigh by").select_option(label="scores alone")
    expect(
        board.locator(".cv-label", has_text="hendrycksTest-college_biology").first
    ).to_be_visible()


def test_the_page_speaks_of_the_rule_and_the_aggregate_in_use(notebook):
    board = widget(notebook("cv.LeaderboardExplorer('superglue', by='borda', tab='tasks')"))
    expect(board.get_by_label("Value of r")).to_have_value("1.16")
    expect(board.locator(".cv-tasks")).to_contain_text("voters")
    board.get_by_label("Rule", exact=True).select_option("inverse_density")
    expect(board.locator(".cv-tasks")).not_to_contain_text("voters")
    board.get_by_role("tab", name="Why").click()
    expect(board.locator(".cv-sides span")).to_have_text(["← helps", "hurts →"])
    helping = board.locator(".cv-parts div:has(.cv-up) + small").all_inner_texts()
    assert helping
    assert all(text.startswith("-") for text in helping)
