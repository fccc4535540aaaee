import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def beside_the_fixtures(tmp_path, monkeypatch):
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs the `ebl` command that `cargo test` built, or the one that EBL names."""
    program = os.environ.get("EBL", ROOT / "target/debug/ebl")
    return lambda line: subprocess.run([program, *line.split()], check=True, capture_output=True, text=True).stdout
