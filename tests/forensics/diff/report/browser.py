"""Headless Chromium. Run as a module, it takes the README's picture of the report."""

import os
import shutil
import tempfile
from pathlib import Path

from tests.forensics.diff.report.samples import NEW, OLD
from tests.support import FIXTURES, ours

_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def chromium(width=1280, height=800):
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in _FLAGS + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    return driver


def take_picture():
    os.chdir(OLD.parent)
    with tempfile.TemporaryDirectory() as folder, chromium() as driver:
        page = Path(folder, "page.html")
        ours("bindiff", "--html", page, OLD.name, NEW.name)
        driver.get(page.as_uri())
        (FIXTURES.parent / "docs" / "pybindiff.png").write_bytes(driver.get_screenshot_as_png())


if __name__ == "__main__":
    take_picture()
