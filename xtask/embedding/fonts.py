"""Glyphs of free fonts as classes: a character is one class in every font that has it."""
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from frame import frame
from PIL import Image, ImageDraw, ImageFont

PLATE, GLYPH = 80, 52
# Patterns of file names. The first font decides which characters look alike.
LATIN = ["LiberationSans-*", "LiberationSerif-*", "LiberationMono-Regular*", "NotoSerif-Regular*", "Andika-*", "EBGaramond*", "OldStandard-*",
         "GoudyBookletter*", "cmunrm*", "cmunti*", "cmunbx.*", "cmuntt*", "GNUTypewriter*", "routed-gothic.*", "Blankenburg*", "Gamaliel*",
         "*GoticoAntiqua*", "*ProtoRoman*", "Jessen-*", "Hamlet-*", "Joscelyn*", "ComicNeue-Light*", "ComicNeue-Bold.*", "Breip*", "BecauseWe*",
         "Humor-Sans*", "Kristi*", "DancingScript*", "KaushanScript*", "YuseiMagic*", "kiloji.*", "setofont.*", "YOzRS_.*", "KleeOne-Regular*",
         "kouzan-mouhitsu*"]
CHINESE = ["LXGWWenKai-Light*", "gkai00mp*", "gbsn00lp*", "wqy-microhei*", "kiloji.*", "setofont.*", "YOzRS_.*", "YuseiMagic*",
           "kouzan-mouhitsu*", "AoyagiKouzanT*"]
# No script of the benchmarks is here, so that they measure scripts which the network has not seen.
SCRIPTS = ["Armenian", "Georgian", "Hebrew", "Thai", "Lao", "Khmer", "Myanmar", "Tamil", "Sinhala", "Gujarati", "Cherokee", "Arabic", "Tifinagh",
           "Vai", "Runic", "Osmanya", "NKo", "OlChiki", "Bamum", "LinearB", "Deseret", "Shavian", "Yi", "CanadianAboriginal"]
MOST_OF_A_SCRIPT = 90
LATIN_CHARACTERS = [chr(code) for first, last in [(0x21, 0x7E), (0xA1, 0xFF), (0x410, 0x44F)] for code in range(first, last + 1)]
LATIN_CHARACTERS += "ſœŒﬀﬁﬂﬃﬅﬆ†‡‰€•√∞∫≈≠≤≥∂←↑→↓↔■□▲△▼◆◊○♀♂♠♣♥♦"
HIRAGANA = [chr(code) for code in range(0x3042, 0x3094)]
# These differ from another character only in their size or place, which a frame forgets.
SAME_SHAPE = set("cosvwxzCOSVWXZ".lower() + "0'`´¸¨¯_·•°º¹²³ª¬|l\xad" + "вгджзиклмнптхцчшщъыьэюяйІ")

Plates = dict[str, list[np.ndarray]]


def plate(font: ImageFont.FreeTypeFont, character: str) -> np.ndarray | None:
    """The glyph in its own proportions, in the middle of a square with room to be bent."""
    canvas = Image.new("L", (320, 320))
    ImageDraw.Draw(canvas).text((160, 160), character, fill=255, font=font, anchor="mm")
    box = canvas.getbbox()
    if box is None:
        return None
    glyph = canvas.crop(box)
    width, height = (max(2, round(side * GLYPH / max(glyph.size))) for side in glyph.size)
    square = Image.new("L", (PLATE, PLATE))
    square.paste(glyph.resize((width, height), Image.Resampling.BILINEAR), ((PLATE - width) // 2, (PLATE - height) // 2))
    return np.asarray(square)


def files(folder: Path, patterns: list[str]) -> Iterator[Path]:
    for pattern in patterns:
        found = {file.name: file for file in sorted(folder.rglob(pattern)) if file.suffix in (".ttf", ".otf", ".ttc") and not file.is_symlink()}
        yield from found.values()


def characters_of(file: Path) -> set[str]:
    return {chr(code) for code in TTFont(file, fontNumber=0, lazy=True).getBestCmap()}


def plates(folder: Path, patterns: list[str], characters: list[str]) -> Plates:
    found: Plates = defaultdict(list)
    for file in files(folder, patterns):
        font, present = ImageFont.truetype(file, 96, layout_engine=ImageFont.Layout.BASIC), characters_of(file)
        own: dict[bytes, list[tuple[str, np.ndarray]]] = defaultdict(list)
        for character in characters:
            drawn = plate(font, character) if character in present else None
            if drawn is not None:
                own[drawn.tobytes()].append((character, drawn))
        # One shape for many characters is a placeholder.
        for character, drawn in (pair for pairs in own.values() if len(pairs) < 4 for pair in pairs):
            found[character].append(drawn)
    return found


def distinct(classes: Plates) -> Plates:
    """Without the characters that look like an earlier one, as Cyrillic А looks like A."""
    kept: Plates = {}
    seen = np.zeros((0, 64 * 64), np.float32)
    for character, members in classes.items():
        pixels = frame(members[0] / 255).ravel()
        pixels = (pixels - pixels.mean()) / np.linalg.norm(pixels - pixels.mean())
        if not (seen @ pixels > 0.93).any():
            kept[character], seen = members, np.vstack([seen, pixels])
    return kept


def alphabets(folder: Path) -> tuple[Plates, Plates]:
    """Latin and Cyrillic letters, digits and signs in many styles; and other scripts in a few."""
    latin = plates(folder, LATIN, [character for character in LATIN_CHARACTERS if character not in SAME_SHAPE])
    others = plates(folder, CHINESE, HIRAGANA)
    for script in SCRIPTS:
        patterns = [f"Noto{style}{script}-{weight}.ttf" for style in ("Sans", "Serif", "Looped", "Naskh") for weight in ("Regular", "Bold")]
        present = sorted(characters_of(next(files(folder, patterns))))
        letters = [c for c in present if c > "\u052f" and unicodedata.category(c) in ("Lo", "Lu", "Ll", "Nd") and not unicodedata.decomposition(c)]
        others |= plates(folder, patterns, letters[:MOST_OF_A_SCRIPT])
    both = distinct(latin | others)
    return {c: both[c] for c in both if c in latin}, {c: both[c] for c in both if c not in latin}
