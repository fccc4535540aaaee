"""`ebl label` on pixels."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from editing import drag, settle
from PIL import Image
from playwright.sync_api import expect


def on_screen(page, size, point):
    """Where a pixel of the image lies, while the whole is shown."""
    box = page.locator("canvas").bounding_box()
    room = np.array([box["width"], box["height"]])
    return tuple(np.array([box["x"], box["y"]]) + room / 2 + (np.array(point) - np.array(size) / 2) * (room / size).min())


def add_labels(page, *names):
    for count, name in enumerate(names, 1):
        expect(page.locator("#name")).to_be_focused()
        page.keyboard.type(name + "\n")
        expect(page.locator(".legend button")).to_have_count(count)
    page.keyboard.press("Enter")


def test_a_few_strokes_label_and_count_all_images_as_the_command_does(ebl, page, photograph):
    for part in ("test", "train"):
        shutil.copytree(ebl.folder / "fixtures/nuclei" / part, ebl.folder / "wells", dirs_exist_ok=True)
    files = sorted((ebl.folder / "wells").iterdir())
    before = [file.read_bytes() for file in files]
    index = next(index for index, file in enumerate(files) if (ebl.folder / f"fixtures/nuclei/masks/{file.stem}.png").exists())
    truth = np.array(Image.open(ebl.folder / f"fixtures/nuclei/masks/{files[index].stem}.png")) == 1
    page.goto(ebl.serve("wells --task pixels") + f"#{index}")
    add_labels(page, "<u>nucleus", "background")

    def windows(size):
        return np.lib.stride_tricks.sliding_window_view(np.pad(truth, size // 2), (size, size))

    # Strokes within nuclei, just outside them, and far from them.
    is_near = windows(15).any(axis=(2, 3))
    for key, allowed in (("1", windows(9).all(axis=(2, 3))), ("2", ~windows(11).any(axis=(2, 3)) & is_near), ("2", ~is_near)):
        page.keyboard.press(key)
        places = np.argwhere(allowed)[:, ::-1]
        for x, y in places[np.random.default_rng(0).choice(len(places), 10)]:
            drag(page, *(on_screen(page, truth.shape[::-1], (x + step, y)) for step in (-1, 1)))
    expect(page.get_by_role("button", name="Paint this next")).to_be_visible()
    settle(page)
    page.keyboard.press("u")
    page.wait_for_timeout(400)
    photograph("images")

    page.keyboard.press("Control+S")
    folder = Path(page.locator("#folder").inner_text(timeout=60_000))
    found = np.array(Image.open(folder / f"masks/{files[index].stem}.png")) == 1
    assert (found & truth).sum() / (found | truth).sum() > 0.6
    paint = np.array(Image.open(ebl.folder / f"wells.labels/masks/{files[index].stem}.png"))
    assert (np.array(Image.open(folder / f"masks/{files[index].stem}.png")) == paint)[paint > 0].all()
    assert (folder / "counts.csv").read_text().count("<u>nucleus") == len(files) == len(list(folder.glob("masks/*")))
    ebl("scene train wells --knowledge wells.labels/knowledge.toml --masks wells.labels/masks --out same.ebl")
    assert (ebl.folder / "same.ebl").read_bytes() == (folder / "model.ebl").read_bytes()
    assert [file.read_bytes() for file in sorted((ebl.folder / "wells").iterdir())] == before


def test_the_keyboard_paints_erases_and_undoes_on_a_deep_stack(ebl, page):
    slices = [Image.fromarray(np.random.default_rng(seed).integers(900, 1100, (300, 5000), np.uint16)) for seed in range(2)]
    slices[0].save(ebl.folder / "stack.tif", save_all=True, append_images=slices[1:])
    page.goto(ebl.serve("stack.tif --task pixels"))
    add_labels(page, "a", "b", "unused")

    def painted(*keys):
        for key in keys:
            page.keyboard.press(key)
            page.wait_for_timeout(100)
        settle(page)
        with Image.open(ebl.folder / "stack.labels/masks/stack.tif") as mask:
            return [int(np.count_nonzero(mask.seek(own) or np.array(mask))) for own in range(2)]

    stroke = painted("+", "+", "+", "1", "Shift+ArrowRight", "Shift+ArrowRight")
    assert stroke[0] > 0 == stroke[1]
    assert painted("e", "Enter")[0] < stroke[0]
    page.reload()
    expect(page.locator("canvas")).to_be_focused()
    assert painted("Control+Z") == stroke
    assert painted("PageDown", "Enter")[1] > 0 and painted()[0] == stroke[0]

    ebl.kill()
    page.goto(ebl.serve("stack.tif"))
    expect(page.locator("#progress")).to_have_text("2 of 2 images painted")


def test_a_renamed_label_keeps_its_paint_and_its_key(ebl, page, photograph):
    Image.new("L", (300, 200), 90).save(ebl.folder / "slide.png")
    page.goto(ebl.serve("slide.png --task pixels"))
    add_labels(page, "cel", "ground")
    knowledge, mask = (ebl.folder / "slide.labels" / name for name in ("knowledge.toml", "masks/slide.png"))
    page.keyboard.type("1\n")
    expect(page.locator("#progress")).to_contain_text("1 of 1")
    labels, paint = knowledge.read_text(), mask.read_bytes()

    page.mouse.move(600, 200)
    page.keyboard.press("F2")
    page.keyboard.type("Ground")
    photograph("rename")
    page.keyboard.press("Enter")
    expect(page.locator(".notice")).to_contain_text("a name of its own", ignore_case=True)
    page.keyboard.press("F2")
    page.keyboard.type("the <u>cell\n")
    expect(page.locator(".legend button")).to_have_text(["the <u>cell1", "ground2"])
    expect(page.locator(".legend button").first).to_have_attribute("aria-pressed", "true")
    assert (knowledge.read_text(), mask.read_bytes()) == (labels.replace("cel =", '"the <u>cell" ='), paint)
    page.reload()
    expect(page.locator(".legend button")).to_have_text(["the <u>cell1", "ground2"])
    expect(page.locator("canvas")).to_be_focused()
    page.keyboard.press("Control+Z")
    expect(page.locator(".legend button")).to_have_text(["cel1", "ground2"])


@pytest.mark.parametrize("task", ["pixels", "glyphs"])
def test_files_that_are_not_opened_are_named(ebl, page, task):
    shutil.copytree(ebl.folder / "fixtures/digits/test/3", ebl.folder / "scans")
    (ebl.folder / "scans/phone.heic").write_bytes(b"")
    (ebl.folder / "scans/work").mkdir()
    (ebl.folder / "scans/work/own.json").write_text("{}")
    page.goto(ebl.serve(f"scans --task {task} --out scans/work"))
    page.get_by_role("button", name="Some files are not opened").click()
    expect(page.locator("dialog")).to_contain_text("heic")
    expect(page.locator("dialog")).not_to_contain_text("json")
