"""Takes the manual's picture of the page: `python -m tests.compiler.stages.picture`."""

import io
import tempfile
from pathlib import Path

from PIL import Image

import compiler
from tests.forensics.diff.report.browser import chromium

HERE = Path(__file__).parent

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chromium(1280, 720) as driver:
        page = Path(folder, "page.html")
        source = (HERE / "loop.c").read_text()
        page.write_text(compiler.explain_c(source, ["-O2"], "loop.c"), "utf-8")
        driver.get(f"{page.as_uri()}#L10")
        image = Image.open(io.BytesIO(driver.get_screenshot_as_png())).convert("RGB")
        image.quantize(128, Image.Quantize.FASTOCTREE).save(HERE.parents[2] / "docs" / "stages.png")
