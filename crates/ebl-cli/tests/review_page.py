"""The review page in a real browser: from reading, through correcting, to reading better.

Usage: review_page.py EBL [SCREENSHOT_FOLDER]. It needs playwright, and chromium on the PATH.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

FIXTURES = Path(__file__).resolve().parents[3] / "fixtures"
PHOTO = FIXTURES / "pages/digits.jpg"
# The model lacks the 9, and the person names it with text that must stay text.
NINE = "<i>9&'\"</i>"
TRUTH = [line.replace("9", NINE).split() for line in PHOTO.with_suffix(".txt").read_text().splitlines()]


def glyph(*words: object) -> str:
    command = [sys.argv[1], "glyph", *map(str, words), "--quiet"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def mistakes(transcript: str) -> int:
    truth = [label for line in TRUTH for label in line]
    return sum(read != label for read, label in zip(transcript.split(), truth, strict=True))


def correct_by_keyboard(page: Page, count: int) -> None:
    for _ in range(count):
        card = page.locator("article.current")
        name = card.locator(".glyph").get_attribute("alt") or ""
        line, position = map(int, re.findall(r"\d+", name)[-2:])
        label = TRUTH[line - 1][position - 1]
        offered = [button.get_attribute("data-label") for button in card.locator(".choice").all()]
        if label in offered:
            page.keyboard.press(["Enter", "2"][offered.index(label)])
        else:
            page.keyboard.press("n")
            page.keyboard.type(label + "\n")


def photograph(page: Page, name: str) -> None:
    if len(sys.argv) > 2:
        page.screenshot(path=Path(sys.argv[2]) / name)


def main(folder: Path, page: Page) -> None:
    old, new, review, corrections = (folder / name for name in ["old", "new", "review.html", "corrections.json"])
    glyph("train", "--prototypes", FIXTURES / "digits/prototypes", "--classes", "0,1,2,3,4,5,6,7,8", "--out", old)
    before = mistakes(glyph("read", old, PHOTO, "--review", review))
    faults: list[object] = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: faults.append(request.url) if request.url.startswith("http") else None)
    page.goto(review.as_uri())
    progress = page.locator("#progress")

    page.keyboard.press("x")
    expect(page.locator("output").first).to_have_text("✓ not a glyph")
    page.keyboard.press("u")
    correct_by_keyboard(page, 15)
    page.reload()
    expect(progress).to_have_text("15 of 95 decided")
    correct_by_keyboard(page, 10)
    photograph(page, "wide.png")

    page.set_viewport_size({"width": 340, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.locator("rect[data-card='94']").click()
    page.locator("article.current .choice").first.click()
    expect(progress).to_have_text("26 of 95 decided")
    photograph(page, "narrow.png")
    with page.expect_download() as download:
        page.keyboard.press("s")
    download.value.save_as(corrections)

    glyph("update", old, "--corrections", corrections, "--out", new)
    after = mistakes(glyph("read", new, PHOTO, "--review", review))
    page.reload()
    expect(page.locator("article b", has_text=NINE).first).to_be_attached()
    assert not faults and page.locator("i").count() == 0, faults
    assert after <= before // 3, (before, after)
    print(f"25 corrections took the page's mistakes from {before} to {after}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        main(Path(scratch), browser.new_page())
