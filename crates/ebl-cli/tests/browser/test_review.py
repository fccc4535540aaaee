"""The review page, which is one file."""

import pytest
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
    saved,
)
from PIL import Image
from playwright.sync_api import expect


@pytest.fixture
def review(ebl, page):
    ebl(DIGITS)
    ebl(f"glyph read digits.ebl {PHOTO} --review review.html")
    page.goto((ebl.folder / "review.html").as_uri())
    return page


def test_corrections_give_the_text_and_hold_in_a_better_model(ebl, page, photograph):
    ebl(WITHOUT_NINE)
    ebl(f"glyph read old.ebl {PHOTO} --review review.html")
    page.goto((ebl.folder / "review.html").as_uri())
    before = lines(page)
    name_a_nine(page, 0, 2)
    photograph("review")
    truth = [[own.replace("9", NINE) for own in line] for line in TRUTH]
    for line, (read, true) in enumerate(zip(lines(page), truth, strict=True)):
        for position in (place for place, own in enumerate(true) if read[place] != own):
            label(page, line, position).click()
            page.keyboard.type(true[position])
    text = saved(page, "Control+Shift+S", ebl.folder / "text.txt")
    assert text.replace(" ", "").splitlines() == ["".join(line) for line in truth]

    saved(page, "Control+S", ebl.folder / "corrections.json")
    ebl("glyph update old.ebl --corrections corrections.json --out new.ebl")
    after = [line.split() for line in ebl(f"glyph read new.ebl {PHOTO} --review review.html").splitlines()]
    for old, new, true in zip(before, after, truth, strict=True):
        assert all(own == right for was, own, right in zip(old, new, true, strict=True) if was != right)
    assert mistakes(after) <= 2 and mistakes(before) > 10
    page.reload()
    expect(page.locator("#progress")).to_contain_text(f"{mistakes(before)} confirmed")


def test_typing_gives_that_label_and_no_slip_makes_a_class(review):
    label(review, 0, 0).click()
    review.keyboard.type("21")
    assert lines(review)[0][:2] == ["2", "1"]
    label(review, 0, 0).click()
    review.keyboard.press("Enter")
    label(review, 0, 3).click()
    review.keyboard.press("F2")
    review.keyboard.type("7")
    label(review, 3, 3).click()
    assert lines(review)[0][:4] == ["2", "1", "9", "7"]

    for reserved in "?_":
        review.keyboard.type(reserved + "\n")
        expect(review.locator(".notice")).to_contain_text("is reserved")
    review.keyboard.type("o\n")
    expect(review.locator("dialog")).to_be_visible()
    review.keyboard.press("Escape")
    expect(review.locator("#progress")).to_contain_text("3 confirmed")
    review.reload()
    review.keyboard.press("Control+Z")
    assert lines(review)[0][3] == TRUTH[0][3]


def test_an_input_method_keeps_its_keys_until_it_is_done(review):
    if review.context.browser.browser_type.name != "chromium":
        pytest.skip("only Chromium can play an input method")
    method = review.context.new_cdp_session(review)
    for position in (0, 1):
        label(review, 0, position).click()
        expect(review.locator("#label")).to_be_focused()
        for text in ("2", "ri"):
            method.send("Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)})
        for key in ("ArrowRight", "Enter"):
            method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229})
        assert lines(review)[0][position] == TRUTH[0][position]
        method.send("Input.insertText", {"text": "日"})
        if position == 0:
            review.keyboard.press("Enter")
            review.get_by_role("button", name="Add the class").click()
        expect(label(review, 0, position)).to_have_text("日")
    assert lines(review)[0][2:] == TRUTH[0][2:]


def test_boxes_are_split_joined_drawn_and_deleted(ebl, review):
    label(review, 1, 1).click()
    review.keyboard.press("Control+K")
    review.keyboard.type("11")
    assert lines(review)[1] == [TRUTH[1][0], "1", "1", *TRUTH[1][2:]]
    label(review, 1, 1).click()
    review.keyboard.press("Control+J")
    review.keyboard.type("5")
    assert lines(review)[1] == [TRUTH[1][0], "5", *TRUTH[1][2:]]

    label(review, 2, 4).click()
    box = review.locator(".scan rect.selected").bounding_box()
    review.keyboard.press("Delete")
    assert lines(review)[2] == TRUTH[2][:4] + TRUTH[2][5:]
    draw_round(review, box)
    review.keyboard.type(TRUTH[2][4])
    assert lines(review)[2] == TRUTH[2]

    label(review, 4, 0).click()
    review.keyboard.press("Delete")
    saved(review, "Control+S", ebl.folder / "corrections.json")
    assert [own["label"] for own in corrections(ebl.folder / "corrections.json")] == ["5", TRUTH[2][4], None]
    ebl("glyph update digits.ebl --corrections corrections.json --out new.ebl")
    assert ebl(f"glyph read new.ebl {PHOTO}").splitlines()[4].split() == TRUTH[4][1:]


def test_a_small_box_spares_its_neighbour_and_a_moved_box_keeps_its_label(review):
    label(review, 1, 1).click()
    box = review.locator(".scan rect.selected").bounding_box()
    review.keyboard.type("7")
    draw_round(review, {"x": box["x"] + box["width"] - 4, "y": box["y"] + box["height"] - 4, "width": 0, "height": 0})
    review.keyboard.type("1")
    label(review, 1, 1).click()
    review.keyboard.press("Control+ArrowLeft")
    assert lines(review)[1] == [TRUTH[1][0], "7", "1", *TRUTH[1][2:]]


def test_two_tabs_add_to_each_other_and_a_saved_file_loads(ebl, review):
    other = review.context.new_page()
    other.goto(review.url)
    for tab, position in ((review, 0), (other, 1)):
        label(tab, 0, position).click()
        tab.keyboard.type("0")
    expect(review.locator("#progress")).to_contain_text("2 confirmed")
    saved(review, "Control+S", ebl.folder / "saved.json")
    review.evaluate("localStorage.clear()")
    review.reload()
    earlier = ebl.folder / "fixtures/models/corrections-v2.json"
    for file in (earlier, ebl.folder / "saved.json"):
        review.set_input_files("input[type=file]", file)
        expect(review.locator(".notice")).to_contain_text("Loaded 2 " if file != earlier else "Loaded")
    assert lines(review)[0][:2] == ["0", "0"]
    review.reload()
    saved(review, "Control+S", ebl.folder / "both.json")
    assert len(corrections(ebl.folder / "both.json")) >= max(2, len(corrections(earlier)))


def test_the_current_box_is_in_view_in_a_narrow_window_and_on_any_page(ebl, review, photograph):
    ebl(f"glyph read digits.ebl {PHOTO} fixtures/pages/awkward/upside-down.png --review review.html")
    review.set_viewport_size({"width": 360, "height": 640})
    review.reload()
    for key in ["ArrowDown"] * 8 + ["ArrowRight"] * 8 + ["PageDown", "ArrowDown"]:
        review.keyboard.press(key)
        for part in (".scan rect.selected", ".labels .selected"):
            expect(review.locator(part)).to_be_in_viewport(ratio=0.9, timeout=2000)
    assert review.evaluate("document.documentElement.scrollWidth") <= 360
    photograph("review-narrow")


def test_training_shows_every_unlabelled_image_by_class(ebl, page):
    ebl("glyph train --prototypes fixtures/digits/prototypes --unlabelled fixtures/digits/test --review r.html --out m")
    page.goto((ebl.folder / "r.html").as_uri())
    page.locator(".tile").nth(0).click()
    page.locator(".tile").nth(2).click(modifiers=["Shift"])
    page.keyboard.type("7")
    expect(page.locator("#progress")).to_contain_text("200 glyphs · 3 confirmed")
    assert saved(page, "Control+Shift+S", ebl.folder / "labels.csv").count("\n") == 201


def test_images_that_are_not_shown_keep_their_labels_and_corrections(ebl, page):
    ebl(DIGITS)
    (ebl.folder / "many").mkdir()
    for copy in range(16):
        for index, file in enumerate(sorted(ebl.folder.glob("fixtures/digits/test/*/*"))):
            image = Image.open(file).convert("L")
            image.putpixel((0, 0), abs(image.getpixel((0, 0)) - copy))
            image.save(ebl.folder / f"many/{copy}-{index}.png")
    ebl("glyph predict digits.ebl many --review review.html")
    page.goto((ebl.folder / "review.html").as_uri())
    tile = page.locator(".tile[alt='1']").first
    name = tile.get_attribute("title").split("/")[-1]
    tile.click()
    page.keyboard.type("7")
    expect(page.locator("#progress")).to_contain_text("3,000 glyphs · 1 confirmed")

    saved(page, "Control+S", ebl.folder / "first.json")
    ebl("glyph update digits.ebl --corrections first.json --out new.ebl")
    ebl("glyph predict new.ebl many --review review.html")
    page.reload()
    rows = saved(page, "Control+Shift+S", ebl.folder / "labels.csv").splitlines()
    assert len(rows) == 3201 and f'"many/{name}","7"' in rows
    saved(page, "Control+S", ebl.folder / "second.json")
    assert corrections(ebl.folder / "second.json") == corrections(ebl.folder / "first.json")


def test_a_key_just_after_a_dialog_closes_is_not_lost(review):
    review.keyboard.press("F1")
    # The dialog leaves the document only a frame after it closes.
    is_taken = """() => {
        document.querySelector("dialog").close();
        return !document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "F1", bubbles: true, cancelable: true }));
    }"""
    assert review.evaluate(is_taken)
