"""The app in Chromium: how long a person waits, and how many actions a job takes.

Usage: browser.py EBL DATA FIXTURES, in an empty folder. It needs playwright, numpy and pillow, and prints a name and a figure on each line.
"""

import gzip
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

EBL, DATA, FIXTURES = (Path(argument) for argument in sys.argv[1:])
IS_IDLE = "() => document.querySelector('#status')?.textContent === 'All saved'"


def train(*arguments: str | Path) -> None:
    subprocess.run([EBL, "glyph", "train", *arguments, "--quiet"], check=True, stderr=subprocess.DEVNULL)


@contextmanager
def app(page: Page, *arguments: str | Path) -> Iterator[None]:
    with subprocess.Popen([EBL, "label", *arguments, "--no-open", "--quiet"], stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline() if server.stdout else "")
            yield
        finally:
            server.kill()


def settle(page: Page) -> None:
    page.wait_for_timeout(200)
    page.wait_for_function(IS_IDLE)


def strokes(page: Page) -> list[float]:
    """From lifting the brush to the new overlay, with the set's scribbles painted already."""
    nuclei, waits = FIXTURES / "nuclei", []
    shutil.copytree(nuclei / "scribbles", "nuclei/masks")
    shutil.copy(nuclei / "knowledge.toml", "nuclei")
    with app(page, nuclei / "train", nuclei / "test", "--out", "nuclei"):
        for stroke in range(7):
            page.wait_for_timeout(2500)
            shown = page.locator("canvas").get_attribute("data-overlays")
            page.mouse.move(500, 100 + 20 * stroke)
            page.mouse.down()
            page.mouse.move(530, 100 + 20 * stroke)
            start = time.perf_counter()
            page.mouse.up()
            page.wait_for_function(f"() => document.querySelector('canvas').dataset.overlays > {shown}")
            waits.append(time.perf_counter() - start)
    return waits


def corrections(page: Page) -> list[float]:
    """From a key to the Fraktur page, read again."""
    waits = []
    train(DATA / "documents/fraktur/samples", "--out", "fraktur.ebl")
    with app(page, DATA / "documents/fraktur/p0020.png", "--model", "fraktur.ebl"):
        for correction in range(7):
            page.locator(".labels .doubtful").nth(correction).click()
            start = time.perf_counter()
            with page.expect_response("**/reading/0"):
                page.keyboard.type("e")
            page.wait_for_function(IS_IDLE)
            waits.append(time.perf_counter() - start)
    return waits


def actions(page: Page) -> tuple[int, int]:
    """The keys and clicks that label 400 digits, of which the model gets 12 wrong; and the labels that are wrong afterwards."""
    with gzip.open(DATA / "mnist/t10k-images-idx3-ubyte.gz") as pixels, gzip.open(DATA / "mnist/t10k-labels-idx1-ubyte.gz") as labels:
        images, truth = np.frombuffer(pixels.read()[16:], np.uint8).reshape(-1, 28, 28), labels.read()[8:]
    train("--prototypes", FIXTURES / "digits/prototypes", "--out", "digits.ebl")
    command: list[str | Path] = [EBL, "glyph", "predict", "digits.ebl", DATA / "mnist/t10k-images-idx3-ubyte.gz", "--quiet"]
    answers = [row.split(",")[1] for row in subprocess.check_output(command, text=True).splitlines()[1:]]
    right, wrong = ([index for index, own in enumerate(answers) if (own == str(truth[index])) == is_right] for is_right in (True, False))
    Path("digits").mkdir()
    for index in right[:388] + wrong[:12]:
        Image.fromarray(images[index]).save(f"digits/{index}-{truth[index]}.png")

    misread = "() => [...document.querySelectorAll('.tile')].flatMap((tile, index) => (tile.alt === tile.title.at(-5) ? [] : [index]))"
    with app(page, "digits", "--model", "digits.ebl"):
        page.locator(".tile").nth(399).wait_for()
        count = 0
        while places := page.evaluate(misread):
            tile = page.locator(".tile").nth(places[0])
            digit = (tile.get_attribute("title") or "")[-5]
            tile.click()
            page.keyboard.type(digit)
            count += 2
            settle(page)
        page.keyboard.press("Control+Enter")
        settle(page)
        return count + 1, 400 - page.locator(".tile.confirmed").count() + len(page.evaluate(misread))


if __name__ == "__main__":
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, seconds in (("from a stroke to the new overlay", strokes(tab)), ("from a correction to the page read again", corrections(tab))):
            print(f"{name}, median s\t{statistics.median(seconds):.2f}\nthe same, longest s\t{max(seconds):.2f}")
        print("actions to label 400 digits, of which 12 are wrong\t{}\nlabels that are then wrong or open\t{}".format(*actions(tab)))
