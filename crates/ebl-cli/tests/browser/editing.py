"""What a person does in the editor of glyphs."""

import json
import os
from pathlib import Path

from playwright.sync_api import expect

PHOTO = "fixtures/pages/digits.jpg"
TRUTH = [line.split() for line in (Path(__file__).parents[4] / PHOTO).with_suffix(".txt").read_text().splitlines()]
# The model lacks the 9, and the person names it with text that must stay text.
NINE = "<u>9&'\"</script>"
WITHOUT_NINE = "glyph train --prototypes fixtures/digits/prototypes --classes 0,1,2,3,4,5,6,7,8 --out old.ebl"
DIGITS = "glyph train fixtures/digits/train --prototypes fixtures/digits/prototypes --out digits.ebl"


def label(page, line, position):
    return page.locator(".line").nth(line).locator(".labels span").nth(position)


def lines(page):
    return page.eval_on_selector_all(".labels", "all => all.map(line => [...line.children].map(own => own.textContent))")


def mistakes(read):
    pairs = [pair for own, true in zip(read, TRUTH, strict=True) for pair in zip(own, true, strict=True)]
    return sum(own.replace(NINE, "9") != true for own, true in pairs)


def name_a_nine(page, line, position):
    label(page, line, position).click()
    page.keyboard.type(NINE + "\n")
    expect(page.locator("dialog")).to_contain_text("Add a new class?")
    page.keyboard.press("Enter")
    expect(label(page, line, position)).to_have_text(NINE)


def settle(page):
    """Waits until the app has saved and learnt all."""
    page.wait_for_timeout(150)
    expect(page.locator("#status")).to_have_text("All saved")


def saved(page, key, file):
    if page.context.browser.browser_type.name == "chromium":
        with page.expect_download() as download:
            page.keyboard.press(key)
        download.value.save_as(file)
    else:
        # Firefox does not tell playwright of a download.
        page.keyboard.press(key)
        page.wait_for_timeout(3000)
        next(Path(os.environ["DOWNLOADS"]).iterdir()).replace(file)
    return file.read_text()


def corrections(file):
    return json.loads(file.read_text())["corrections"]


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def draw_round(page, box):
    drag(page, (box["x"] - 3, box["y"] - 3), (box["x"] + box["width"] + 3, box["y"] + box["height"] + 3))
