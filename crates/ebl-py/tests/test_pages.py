import pickle
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import ebl

PAGE = Path("fixtures/pages/digits.jpg")
GRID = Path("fixtures/pages/awkward/dotted-grid.png")


def test_a_pdf_is_read_as_tables_and_as_documents(tmp_path):
    digits = ebl.GlyphRecogniser("fixtures/digits/prototypes").fit("fixtures/digits/train")
    grid = Image.open(GRID).convert("L")
    grid.save(tmp_path / "two.pdf", save_all=True, append_images=[grid], resolution=150, quality=95)
    truth = [line.replace("_", "").split(" ") for line in GRID.with_suffix(".txt").read_text().splitlines()]

    table = digits.read_table(tmp_path / "two.pdf")
    assert [row[0][-9:] for row in table.rows] == ["two.pdf#1"] * len(truth) + ["two.pdf#2"] * len(truth)
    assert sum(a != b for row, true in zip(table.rows, truth * 2) for a, b in zip(row[1:], true, strict=True)) <= 4
    assert all(table.rows[cell["row"]][cell["column"]] == cell["text"] for cell in table.doubtful)

    reading = pickle.loads(pickle.dumps(digits.rename({7: "<&7>"}).read(tmp_path / "two.pdf")))
    assert reading.lines[-1][0].page == 1 and len(reading.page_xml) == 2
    for document in (reading.hocr, reading.alto, reading.page_xml[1]):
        elements = list(ElementTree.fromstring(document.encode()).iter())
        assert any("<&7>" in (element.get("CONTENT") or element.text or "") for element in elements)


def test_symbols_are_discovered_and_merged():
    found = ebl.GlyphRecogniser().discover([PAGE], symbols=10)
    assert found.classes_.tolist() == list(range(1, 14)) and "<img" in found.sheet_.html
    assert found.counts_.tolist() == sorted(found.counts_, reverse=True)
    assert found.rename({1: 2, 3: None}).classes_.tolist() == [2, *range(4, 14)]
    with pytest.raises(ValueError, match="no class"):
        found.rename({1: 5})


def test_a_transcribed_page_is_cut_into_classes(tmp_path):
    files = ebl.GlyphRecogniser().cut(PAGE, tmp_path, transcript=PAGE.with_suffix(".txt"))
    assert sorted(Path(file).parent.name for file in files) == sorted(PAGE.with_suffix(".txt").read_text().split())
