"""DINOv2 in PyTorch for `cargo xtask bench`: `NAME PATCHES FOLDER` prints the CPU ms a photo."""

import sys
import time
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel


def batch(path: Path, patches: int, patch_size: int) -> torch.Tensor:
    """The photo on the grid that ebl gives it."""
    photo = Image.open(path).convert("RGB")
    aspect = photo.width / photo.height
    width, height = (patch_size * round((patches * ratio) ** 0.5) for ratio in (aspect, 1 / aspect))
    levels = np.asarray(photo.resize((width, height)), np.float32) / 255
    scaled = (levels - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    return torch.from_numpy(scaled).float().permute(2, 0, 1)[None].contiguous()


def main(name: str, patches: str, folder: str) -> None:
    torch.set_num_threads(1)
    model = AutoModel.from_pretrained(name).eval()
    paths = sorted(Path(folder).rglob("*.jpg"))
    batches = [batch(path, int(patches), model.config.patch_size) for path in paths]
    with torch.inference_mode():
        model(batches[0])
        start = time.process_time()
        for pixels in batches:
            model(pixels)
    print(1000 * (time.process_time() - start) / len(batches))


if __name__ == "__main__":
    main(*sys.argv[1:])
