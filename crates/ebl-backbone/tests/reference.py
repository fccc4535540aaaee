"""Saves the last hidden state for raw RGB pixels."""

import sys

import numpy as np
import torch
from transformers import AutoModel


def main(name: str, width: str, pixels: str, state: str) -> None:
    model = AutoModel.from_pretrained(name).eval()
    levels = np.fromfile(pixels, np.uint8).reshape(1, -1, int(width), 3) / 255
    scaled = (levels - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    batch = torch.from_numpy(scaled).float().permute(0, 3, 1, 2).contiguous()
    with torch.inference_mode():
        model(batch).last_hidden_state.numpy().tofile(state)


if __name__ == "__main__":
    main(*sys.argv[1:])
