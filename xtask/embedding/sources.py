"""Gather the classes that the embedding learns from.

usage: sources.py HANZI_WRITER_DIR OMNIGLOT_STROKES_DIR FONT_DIR OUT.safetensors
For each family of classes, OUT holds its members (packed drawings, or a font's plates) and the class of each.
"""
import json
import sys
import zipfile
from collections import defaultdict
from pathlib import Path

import fonts
import numpy as np
from safetensors.numpy import save_file
from shapes import Drawing, compound, fragment, invented, packed, turned

# The benchmarks' characters and alphabets are left out, so that they can judge the network.
TESTED = "宁宅守宋完宗宠客宣宦宪容寻导峰峻庄庆庞废"
ALPHABETS = ("Early_Aramaic", "Korean", "Latin", "Tagalog")

Family = dict[str, list[np.ndarray]]


def characters(folder: Path) -> dict[str, Drawing]:
    """The centre lines of the characters of GB 2312, and of other simple ones."""
    found = {}
    for file in sorted(folder.glob("?.json")):
        medians = json.loads(file.read_text())["medians"]
        if file.stem not in TESTED and (file.stem.encode("gb2312", "ignore") or len(medians) <= 10):
            found[file.stem] = [np.array([[x, 900 - y] for x, y in stroke], float) for stroke in medians]
    return found


def pen_strokes(text: str) -> Drawing:
    strokes = [[[float(row.split(",")[0]), -float(row.split(",")[1])] for row in part.split()] for part in text.replace("START", "").split("BREAK")]
    return [np.array(stroke[:-1:2] + stroke[-1:] * 2) for stroke in strokes if stroke]


def written_letters(folder: Path) -> list[list[Drawing]]:
    """Each letter of Omniglot's ALPHABETS, by its twenty writers."""
    found: dict[tuple[str, str], dict[str, Drawing]] = defaultdict(dict)
    for archive in map(zipfile.ZipFile, sorted(folder.glob("*.zip"))):
        for name in archive.namelist():
            parts = name.split("/")
            if name.endswith(".txt") and parts[0] != "__MACOSX" and parts[1] in ALPHABETS:
                found[parts[1], parts[2]][parts[3]] = pen_strokes(archive.read(name).decode())
    return [list(writers.values()) for writers in found.values()]


def compounds(letters: list[list[Drawing]], rng: np.random.Generator) -> list[Drawing]:
    """A new letter of two others, by twenty pairs of writers."""
    first, second = (letters[i] for i in rng.integers(len(letters), size=2))
    size, angle = rng.uniform(0.5, 1), rng.integers(8) * np.pi / 4
    layout = np.r_[size, np.array([np.cos(angle), np.sin(angle)]) * (0.5 + size / 2) * rng.uniform(0.6, 1)]
    return [compound(first[i], second[j], layout) for i, j in zip(rng.permutation(20), rng.permutation(20))]


def families(hanzi_folder: Path, omniglot_folder: Path, font_folder: Path) -> dict[str, Family]:
    """Each family's classes by name. A Chinese character is one class, whether written or printed."""
    rng = np.random.default_rng(0)
    hanzi = characters(hanzi_folder)
    drawings = list(hanzi.values())
    letters = [[turned(drawing, way) for drawing in letter] for letter in written_letters(omniglot_folder) for way in range(8)]
    nameless = {
        "fragments": [[turned(fragment(drawings[i], rng), int(rng.integers(8)))] for i in rng.integers(len(drawings), size=800)],
        "invented": [[invented(rng)] for _ in range(4000)],
        "letters": letters,
        "compounds": [compounds(letters, rng) for _ in range(1200)],
    }
    found = {name: {f"{name} {i}": list(map(packed, members)) for i, members in enumerate(family)} for name, family in nameless.items()}
    found["hanzi"] = {name: [packed(drawing)] for name, drawing in hanzi.items()}
    found["printed hanzi"] = fonts.plates(font_folder, fonts.CHINESE, [name for name, drawing in hanzi.items() if len(drawing) <= 13])
    found["printed latin"], found["printed scripts"] = fonts.alphabets(font_folder)
    return found


def main() -> None:
    numbers: dict[str, int] = {}
    arrays = {}
    for name, family in families(*map(Path, sys.argv[1:4])).items():
        arrays[name] = np.stack([member for members in family.values() for member in members])
        arrays[f"{name}.classes"] = np.array([numbers.setdefault(label, len(numbers)) for label, members in family.items() for _ in members])
        print(f"{name}: {len(family)} classes, {len(arrays[name])} members")
    save_file(arrays, sys.argv[4])


if __name__ == "__main__":
    main()
