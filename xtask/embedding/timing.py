"""The frames a second that PyTorch embeds on one thread, for `cargo xtask bench`."""
import time

import torch
from network import Embedding

BATCH, BATCHES = 64, 30


def main() -> None:
    torch.set_num_threads(1)
    network = Embedding().eval().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    frames = torch.rand(BATCH, 1, 64, 64)
    with torch.inference_mode():
        network(frames)
        start = time.perf_counter()
        for _ in range(BATCHES):
            network(frames)
    print(BATCH * BATCHES / (time.perf_counter() - start))


if __name__ == "__main__":
    main()
