"""Whole jobs in a real browser. `EBL` names the command, and `SCREENSHOTS` a folder for pictures of them.

They run in Chromium, or in the Firefox whose path `FIREFOX` gives. Firefox 153 needs playwright 1.60.
"""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[4]
EBL = Path(os.environ.get("EBL", ROOT / "target/debug/ebl")).resolve()
expect.set_options(timeout=60_000)


class Ebl:
    """Runs the command in a folder in which `fixtures` leads to the project's."""

    def __init__(self, folder):
        self.folder, self.servers = folder, []
        (folder / "fixtures").symlink_to(ROOT / "fixtures")

    def __call__(self, line):
        command = [EBL, *line.split(), "--quiet"]
        return subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    def serve(self, line):
        command = [EBL, "label", *line.split(), "--no-open", "--quiet"]
        self.servers.append(subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True))
        return self.servers[-1].stdout.readline().strip()

    def kill(self):
        for server in self.servers:
            server.kill()
            server.wait()


@pytest.fixture
def ebl(tmp_path):
    command = Ebl(tmp_path)
    yield command
    command.kill()


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    with sync_playwright() as playwright:
        if firefox := os.environ.get("FIREFOX"):
            folder = os.environ["DOWNLOADS"] = str(tmp_path_factory.mktemp("downloads"))
            settings = {"browser.download.dir": folder, "browser.download.folderList": 2}
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=firefox, downloads_path=folder, firefox_user_prefs=settings)
        else:
            yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """It fails the test if a script does, if markup comes from a label, or if anything is fetched from elsewhere."""
    context, faults = browser.new_context(viewport={"width": 1360, "height": 800}), []
    own = ("http://127.0.0.1:", "file:", "data:", "blob:")
    context.on("weberror", lambda error: faults.append(error.error.stack))
    context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    page = context.new_page()
    yield page
    assert not faults and page.locator("u").count() == 0, faults
    context.close()


@pytest.fixture
def photograph(page):
    folder = os.environ.get("SCREENSHOTS")
    return lambda name: folder and page.screenshot(path=Path(folder) / f"{name}.png")
