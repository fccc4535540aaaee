"""A synthetic press: a font's plates in, 64 x 64 frames out, bent, inked and worn."""
import torch
from hand import INNER, SIDE, normal, scanned, uniform
from torch import Tensor
from torch.nn.functional import affine_grid, avg_pool2d, grid_sample, interpolate


def field(count: int, channels: int, cells: int, side: int) -> Tensor:
    """Smooth noise of about unit size."""
    return interpolate(normal(count, channels, cells, cells), size=side, mode="bicubic", align_corners=True)


def bent(ink: Tensor) -> Tensor:
    """Some glyphs stay nearly as they were cut, and some stray as far as handwriting."""
    count, side = len(ink), ink.shape[-1]
    stray = uniform(0.1, 1.2, count)
    turn, slant, stretch = 0.08 * stray * normal(count), 0.15 * stray * normal(count), (0.13 * stray * normal(count)).exp()
    zero = torch.zeros(count)
    linear = torch.stack([turn.cos() * stretch, slant - turn.sin(), zero, turn.sin(), turn.cos() / stretch, zero], 1).view(-1, 2, 3)
    waves = 0.05 * field(count, 2, 4, side) + 0.018 * field(count, 2, 8, side)
    grid = affine_grid(linear, list(ink.shape), align_corners=False) + stray.view(-1, 1, 1, 1) * waves.permute(0, 2, 3, 1)
    return grid_sample(ink, grid, align_corners=False)


def inked(ink: Tensor) -> Tensor:
    """Too much ink or too little, with ragged edges: a blur, noise, and a threshold at a random level."""
    count, side = len(ink), ink.shape[-1]
    shape = (count, 1, 1, 1)
    near = avg_pool2d(ink, 3, 1, 1)
    spread = torch.lerp(near, avg_pool2d(avg_pool2d(near, 3, 1, 1), 3, 1, 1), uniform(-0.5, 1, *shape).clamp(min=0))
    spread = spread / spread.amax((2, 3), keepdim=True).clamp(min=1e-3)
    wear = uniform(-0.1, 0.2, *shape).clamp(min=0) * (field(count, 1, 30, side) + 0.7 * field(count, 1, 9, side))
    level, softness = uniform(0.22, 0.68, *shape), uniform(0.15, 0.9, *shape)
    return ((spread + wear * (4 * spread).clamp(max=1) - level) / torch.minimum(softness, 2 * level) + 0.5).clamp(0, 1)


def framed(ink: Tensor) -> Tensor:
    """As `frame.py` does it, with a little error in the box."""
    count, side = len(ink), ink.shape[-1]
    marked, places = ink[:, 0] > 0.3 * ink.amax((2, 3))[..., None], torch.arange(side)
    present = torch.stack([marked.any(1), marked.any(2)], 1)
    low, high = torch.where(present, places, side - 1).amin(2), torch.where(present, places + 1, 0).amax(2)
    extent = (high - low).clamp(min=1)
    half = (extent * extent.amax(1, keepdim=True)).sqrt() * SIDE / INNER / side * (0.025 * normal(count, 2)).exp()
    centre = (low + high + 0.5 * normal(count, 2)) / side - 1
    grid = affine_grid(torch.cat([half.diag_embed(), centre[..., None]], 2), [count, 1, SIDE, SIDE], align_corners=False)
    return grid_sample(ink, grid, align_corners=False)


def impress(plates: Tensor) -> Tensor:
    """One new impression of each plate. A third are scanned coarsely."""
    frames = framed(inked(bent(plates[:, None] / 255)))
    coarse = torch.rand(len(frames)) < 1 / 3
    if coarse.any():
        small = interpolate(frames[coarse], size=int(torch.randint(24, 44, ())), mode="bilinear", antialias=True)
        frames[coarse] = interpolate(small, size=SIDE, mode="bilinear")
    return scanned(frames)
