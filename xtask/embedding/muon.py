"""Muon (Jordan and others, 2024): momentum whose update is made orthogonal. It needs fewer frames than Adam."""
import torch
from torch import Tensor


def orthogonal(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps towards the nearest matrix with orthonormal rows."""
    x = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return x


class Muon:
    def __init__(self, weights: list[Tensor], decay: float) -> None:
        self.weights, self.decay = weights, decay
        self.momenta = [torch.zeros_like(weight) for weight in weights]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Scaled so that a rate means what it means to Adam."""
        for weight, momentum in zip(self.weights, self.momenta):
            assert weight.grad is not None
            momentum.lerp_(weight.grad, 0.07)
            update = orthogonal(weight.grad.lerp(momentum, 0.93).flatten(1))
            weight.mul_(1 - rate * self.decay).sub_(update.view(weight.shape), alpha=rate * 0.2 * max(update.shape) ** 0.5)
            weight.grad = None
