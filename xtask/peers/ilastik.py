"""ilastik's recipe: features at deviations from 1 to 16, and a random forest of 50 trees on 20,000 pixels.

usage: ilastik.py SET masks|scribbles

Prints the mean intersection over union in %, and the seconds that labelling a megapixel takes on one thread.
"""
import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.feature import multiscale_basic_features
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import jaccard_score

UNLABELLED, PIXELS = 255, 20_000


def features(path: Path) -> NDArray[np.float32]:
    image = np.asarray(Image.open(path))
    planes = multiscale_basic_features(image, sigma_min=1, sigma_max=16, channel_axis=-1 if image.ndim == 3 else None, workers=1)
    return planes.reshape(-1, planes.shape[-1])


def labels(image: Path, kind: str) -> NDArray[np.uint8]:
    return np.asarray(Image.open(image.parents[1] / kind / f"{image.stem}.png")).ravel()


def main(folder: Path, kind: str) -> None:
    (first,) = (folder / "train" / "images").iterdir()
    painted = labels(first, kind)
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(painted != UNLABELLED))[:PIXELS]
    forest = RandomForestClassifier(50, random_state=0).fit(features(first)[chosen], painted[chosen])
    tests, start = sorted((folder / "test" / "images").iterdir()), time.perf_counter()
    answers = np.concatenate([forest.predict(features(image)) for image in tests])
    seconds = time.perf_counter() - start
    truth = np.concatenate([labels(image, "masks") for image in tests])
    known = truth != UNLABELLED
    print(100 * jaccard_score(truth[known], answers[known], average="macro"), 1e6 * seconds / len(answers))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
