"""Arrays, PIL images and paths, as the native code takes them."""

from typing import Any

import numpy as np
from PIL import Image, ImageOps

from ._work import is_path


def picture(image: Any) -> Any:
    """A path, or an array and the name of its type."""
    if is_path(image):
        return image
    if isinstance(image, Image.Image):
        image = ImageOps.exif_transpose(image)
        if image.mode not in ("L", "I", "I;16", "F", "RGB", "RGBA"):
            image = image.convert("RGBA")
    array = np.asarray(image)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"an image holds numbers, and this has the type {array.dtype}")
    return np.ascontiguousarray(array, np.float32), array.dtype.name


def is_colour_image(images: Any) -> bool:
    """As against a stack of grey ones."""
    return isinstance(images, np.ndarray) and images.ndim == 3 and images.shape[2] in (1, 3, 4)


def pictures(images: Any) -> Any:
    """The path of a folder or a file, or a list."""
    if images is None or is_path(images):
        return images
    if isinstance(images, Image.Image) or is_colour_image(images):
        return [picture(images)]
    return [picture(image) for image in images]


def pages_of(pages: Any) -> list[Any]:
    """One page or file, or a list of them. A list of rows of numbers is one page."""
    is_list = isinstance(pages, (list, tuple)) and not (pages and isinstance(pages[0], (list, tuple)))
    return [picture(page) for page in (pages if is_list else [pages])]
