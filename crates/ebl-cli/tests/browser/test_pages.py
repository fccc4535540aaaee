"""`ebl label` on glyphs."""

from pathlib import Path

from editing import (
    DIGITS,
    NINE,
    PHOTO,
    TRUTH,
    WITHOUT_NINE,
    corrections,
    draw_round,
    label,
    lines,
    mistakes,
    name_a_nine,
    settle,
)
from playwright.sync_api import expect


def exported(page):
    page.keyboard.press("Control+S")
    folder = Path(page.locator("#folder").inner_text(timeout=60_000))
    page.keyboard.press("Enter")
    return folder


def test_the_model_learns_from_corrections_and_the_command_gives_the_same(ebl, page, photograph):
    ebl(WITHOUT_NINE)
    page.goto(ebl.serve(f"{PHOTO} --model old.ebl"))
    expect(page.locator(".line")).to_have_count(9)
    before = mistakes(lines(page))
    name_a_nine(page, 0, 2)
    label(page, 0, 4).click()
    page.keyboard.type(NINE)
    # A confirmed label stays, however wrong the model finds it.
    label(page, 8, 0).click()
    page.keyboard.type("5")
    settle(page)
    assert lines(page)[8][0] == "5" and mistakes(lines(page)) <= before // 2

    label(page, 1, 1).click()
    page.keyboard.press("Control+K")
    page.keyboard.type("11")
    settle(page)
    label(page, 2, 4).click()
    box = page.locator(".scan rect.selected").bounding_box()
    page.keyboard.press("Delete")
    settle(page)
    assert len(lines(page)[2]) == len(TRUTH[2]) - 1
    draw_round(page, box)
    page.keyboard.type(TRUTH[2][4])
    draw_round(page, {**box, "x": box["x"] + 40, "y": box["y"] + 215})
    page.keyboard.type("3")
    settle(page)
    assert lines(page)[1][1:3] == ["1", "1"] and lines(page)[2][4] == TRUTH[2][4] and lines(page)[9] == ["3"]
    label(page, 0, 0).click()
    page.keyboard.press("Control+E")
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("runner-up")
    photograph("explanation")
    page.keyboard.press("Escape")

    shown, folder = lines(page), exported(page)
    assert [line.split() for line in (folder / "digits.labels.txt").read_text().splitlines()] == shown
    assert "&lt;u&gt;9" in (folder / "digits.alto.xml").read_text() and len(list(folder.glob("samples/*/*.png"))) == 7
    ebl("glyph update old.ebl --corrections fixtures-pages-digits.labels/corrections.json --out same.ebl")
    assert (ebl.folder / "same.ebl").read_bytes() == (folder / "model.ebl").read_bytes()


def test_a_second_tab_a_reload_and_a_killed_server_lose_nothing(ebl, page):
    ebl(DIGITS)
    page.goto(ebl.serve(f"{PHOTO} --model digits.ebl"))
    other = page.context.new_page()
    other.goto(page.url)
    for tab, position in ((page, 0), (other, 1), (page, 2)):
        label(tab, 0, position).click()
        tab.keyboard.type("0")
    expect(other.locator("#progress")).to_contain_text("3 confirmed")
    settle(page)
    page.reload()
    expect(page.locator("#progress")).to_contain_text("3 confirmed")
    page.keyboard.press("Control+Z")
    expect(other.locator("#progress")).to_contain_text("2 confirmed")

    ebl.kill()
    label(page, 0, 5).click()
    page.keyboard.type("0")
    expect(page.locator(".notice")).to_contain_text("ebl has stopped")
    expect(page.locator("#progress")).to_contain_text("2 confirmed")
    assert len(corrections(ebl.folder / "fixtures-pages-digits.labels/corrections.json")) == 2
    page.goto(ebl.serve(f"{PHOTO} --model digits.ebl"))
    expect(page.locator(".labels .confirmed")).to_have_text(["0", "0"])


def test_from_nothing_naming_one_glyph_of_each_group_labels_all(ebl, page, photograph):
    page.goto(ebl.serve("fixtures/digits/test"))
    expect(page.locator("h1")).to_have_text("What do you want to label?")
    photograph("welcome")
    page.keyboard.press("1")
    expect(page.locator(".tile")).to_have_count(200)
    groups = page.locator(".class", has_text="group")
    # Any typical glyph names its group, and the next group follows.
    groups.first.locator(".tile").nth(-2).click()
    for step in range(groups.count()):
        if step == 1:
            expect(groups.first.locator(".tile.selected")).to_have_count(1)
        if groups.count():
            page.keyboard.type(Path(page.locator(".tile.selected").get_attribute("title")).parent.name + "\n")
            settle(page)
        if step == 5:
            photograph("classes")
    page.keyboard.press("Control+Enter")
    settle(page)

    folder = exported(page)
    rows = [row.split(",") for row in (folder / "labels.csv").read_text().splitlines()[1:]]
    assert len(rows) == 200 and sum(Path(file).parent.name != own for file, own, *_ in rows) <= 20
    work = "fixtures-digits-test.labels"
    ebl(f"glyph update {work}/groups.ebl --renames {work}/renames.csv --corrections {work}/corrections.json --out m")
    assert (ebl.folder / "m").read_bytes() == (folder / "model.ebl").read_bytes()


def test_a_table_is_corrected_and_exported_by_its_cells(ebl, page):
    ebl(DIGITS)
    page.goto(ebl.serve("fixtures/pages/awkward/dotted-grid.png --model digits.ebl"))
    truth = (ebl.folder / "fixtures/pages/awkward/dotted-grid.txt").read_text().splitlines()
    for layout in ("table", "grid"):
        page.select_option("#layout", layout)
        settle(page)
        label(page, 0, 1).click()
        page.keyboard.type("7")
        settle(page)
        shown, rows = lines(page), (exported(page) / "table.csv").read_text().splitlines()
        assert [row.replace(",", "") for row in rows] == ["".join(line) for line in shown] and shown[0][1] == "7"
        assert [[own == "" for own in row.split(",")] for row in rows] == [[own == "_" for own in line.split()] for line in truth]

    label(page, 0, 1).click()
    page.keyboard.press("Delete")
    settle(page)
    page.keyboard.press("Escape")
    cells = rows[0].split(",")
    assert (exported(page) / "table.csv").read_text().splitlines()[0].split(",") == [cells[0], "", *cells[2:]]
    assert lines(page)[0] == [shown[0][0], "", *shown[0][2:]]


def test_a_step_that_cannot_be_saved_is_taken_back_and_the_status_says_so(ebl, page):
    ebl(DIGITS)
    page.goto(ebl.serve(f"{PHOTO} --model digits.ebl"))
    label(page, 0, 0).click()
    (ebl.folder / "fixtures-pages-digits.labels").rename(ebl.folder / "gone")
    (ebl.folder / "fixtures-pages-digits.labels").write_text("")
    page.keyboard.type("1")
    expect(page.locator("#status")).to_have_text("The last step was not saved")
    expect(label(page, 0, 0)).to_have_text(TRUTH[0][0])
