"""Write the weights that the crate ships, and PyTorch's vectors for its tests.

usage: export.py TRAINED.safetensors
"""
import sys
from pathlib import Path

import numpy as np
import torch
from frame import frame
from network import Embedding
from PIL import Image
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

ROOT = Path(__file__).resolve().parents[2]


def folded(network: Embedding) -> dict[str, Tensor]:
    """Each layer with its normalisation folded in, and its weights as bytes times a scale for each output."""
    layers = [(name, module) for name, module in network.named_modules() if isinstance(module, (nn.Conv2d, nn.Linear))]
    norms = [module for module in network.modules() if isinstance(module, (nn.BatchNorm1d, nn.BatchNorm2d))]
    arrays = {}
    for number, ((name, layer), norm) in enumerate(zip(layers, norms, strict=True)):
        state = norm.state_dict()
        gain = state["weight"] / (state["running_var"] + norm.eps).sqrt()
        # The linear layer is a convolution whose window is the whole map.
        weights = layer.weight if isinstance(layer, nn.Conv2d) else layer.weight.unflatten(1, (-1, 4, 4))
        stride, padding = (layer.stride[0], layer.padding[0]) if isinstance(layer, nn.Conv2d) else (1, 0)
        unit = weights.abs().amax((1, 2, 3), keepdim=True).clamp(min=1e-12) / 127
        arrays[f"{number}.weights"] = (weights / unit).round().permute(0, 2, 3, 1).contiguous().to(torch.int8)
        arrays[f"{number}.scales"] = gain * unit.flatten()
        arrays[f"{number}.biases"] = state["bias"] - gain * state["running_mean"]
        arrays[f"{number}.layout"] = torch.tensor([stride, padding, "second" in name], dtype=torch.uint8)
    return arrays


@torch.no_grad()
def main(trained: str) -> None:
    network, crate = Embedding().eval(), ROOT / "crates/ebl-embedding"
    network.load_state_dict(load_file(trained), strict=False)
    save_file(folded(network), crate / "weights.safetensors")
    inks = np.stack([np.asarray(Image.open(ROOT / f"fixtures/digits/test/{digit}/00.png")) for digit in range(10)])
    vectors = network(torch.from_numpy(np.stack([frame(ink) for ink in inks]))[:, None])
    save_file({"inks": torch.from_numpy(inks), "vectors": vectors}, crate / "pytorch.safetensors")


if __name__ == "__main__":
    main(sys.argv[1])
