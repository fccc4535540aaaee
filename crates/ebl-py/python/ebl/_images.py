"""Arrays, PIL images and paths, as the native code takes them."""

from typing import Any

import numpy as np
from PIL import Image, ImageOps

from ._work import is_path


def picture(image: Any) -> Any:
    """A path, or bytes by row, column and channel."""
    if is_path(image):
        return image
    if isinstance(image, Image.Image):
        image = ImageOps.exif_transpose(image)
        if image.mode not in ("L", "I", "I;16", "F", "RGB", "RGBA"):
            image = image.convert("RGBA")
    array = np.asarray(image)
    if array.ndim not in (2, 3) or array.size == 0 or array.dtype.kind not in "biuf":
        raise ValueError(
            f"an image is numbers by row and column, and perhaps channel; this has the shape {array.shape} and the type {array.dtype}. "
            "Put a single image in a list, and reshape flattened ones"
        )
    if array.ndim == 3 and array.shape[2] not in (1, 3, 4):
        raise ValueError(f"an image's last axis is its 1, 3 or 4 channels; this has the shape {array.shape}")
    if array.dtype != np.uint8:
        levels = array.astype(np.float64)
        if not np.isfinite(levels).all():
            raise ValueError("an image holds NaN or infinity")
        low, high = min(levels.min(), 0.0), levels.max()
        if array.dtype.kind == "f" and low > -0.5 and high < 2:
            levels = 255 * levels.clip(0, 1)
        elif low < 0 or high > 255:
            levels = 255 * (levels - low) / max(high - low, 1e-30)
        elif high <= 1:
            levels = 255 * levels
        array = levels.round().astype(np.uint8)
    return np.ascontiguousarray(np.atleast_3d(array))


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
