"""Train the embedding on synthetic handwriting and print alone.

usage: train.py SOURCES.safetensors SECONDS OUT.safetensors [START.safetensors]
"""
import sys
import time

import torch
from hand import write
from muon import Muon
from network import Embedding
from press import impress
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

SCALE, MARGIN, RATE, DECAY = 24.0, 0.1, 2e-3, 0.05
# How many frames of a batch each family gives.
BATCH = {"hanzi": 84, "fragments": 12, "invented": 52, "letters": 16, "compounds": 26, "printed hanzi": 34, "printed latin": 18, "printed scripts": 14}
# How far the hand strays from a drawing: people's own drawings already vary.
FREEDOM = {"hanzi": 1.15, "fragments": 1.0, "invented": 1.0, "letters": 0.5, "compounds": 0.5}

Sources = dict[str, Tensor]


def frames(sources: Sources, chosen: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    """A new frame of each chosen member of each family, and its class."""
    written, printed = [name for name in chosen if name in FREEDOM], [name for name in chosen if name not in FREEDOM]
    parts = []
    if written:
        freedom = torch.cat([torch.full((len(chosen[name]), 1, 1), FREEDOM[name]) for name in written])
        parts.append(write(torch.cat([sources[name][chosen[name]] for name in written]), freedom))
    if printed:
        parts.append(impress(torch.cat([sources[name][chosen[name]] for name in printed])))
    return torch.cat(parts), torch.cat([sources[f"{name}.classes"][chosen[name]] for name in written + printed])


@torch.no_grad()
def class_centres(network: Embedding, sources: Sources) -> Tensor:
    """The network's own view of each class, from two frames in each family."""
    centres = torch.zeros(1 + max(int(sources[f"{name}.classes"].max()) for name in BATCH), 256)
    for name in [*BATCH, *BATCH]:
        classes = sources[f"{name}.classes"]
        members = torch.randperm(len(classes))
        one_each = torch.zeros(len(centres), dtype=torch.long).scatter_(0, classes[members], members)[classes.unique()]
        for part in one_each.split(128):
            batch, labels = frames(sources, {name: part})
            centres.index_add_(0, labels, network(batch))
    return 2 * normalize(centres)


def save(network: Embedding, path: str) -> None:
    save_file({name: value.half().contiguous() for name, value in network.state_dict().items() if value.is_floating_point()}, path)


def train(network: Embedding, sources: Sources, seconds: float, out: str) -> None:
    """A cosine softmax with a margin. The rate falls to nothing as the time runs out."""
    network.to(memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
    centres = torch.nn.Parameter(class_centres(network, sources))
    first, *rest = network.train().parameters()
    muon = Muon([weight for weight in rest if weight.dim() > 1], DECAY)
    adam = torch.optim.AdamW([first, centres, *(weight for weight in rest if weight.dim() == 1)], weight_decay=DECAY, fused=True)
    step, start, done, mean_loss = 0, time.time(), 0.0, 0.0
    while done < 1:
        rate = RATE * min(1, (step + 1) / 60) * min(1, (1.01 - done) / 0.8)
        batch, labels = frames(sources, {name: torch.randint(len(sources[name]), (count,)) for name, count in BATCH.items()})
        logits = SCALE * network(batch) @ normalize(centres).T
        logits[torch.arange(len(labels)), labels] -= SCALE * MARGIN
        loss = cross_entropy(logits, labels)
        loss.backward()
        muon.step(rate)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        adam.zero_grad()
        step, done, mean_loss = step + 1, (time.time() - start) / seconds, mean_loss + loss.item() / 100
        if step % 100 == 0:
            print(f"{done:.0%}: {step * len(labels):,} frames, loss {mean_loss:.2f}", flush=True)
            mean_loss = 0.0
            save(network, out)
    save(network, out)


if __name__ == "__main__":
    torch.manual_seed(0)
    embedding = Embedding()
    if len(sys.argv) > 4:
        embedding.load_state_dict(load_file(sys.argv[4]), strict=False)
    train(embedding, load_file(sys.argv[1]), float(sys.argv[2]), sys.argv[3])
