"""What the tests share: fixtures, oracles and a way to run the commands."""

import os
import shutil
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent.parent / "fixtures"


def require(*needs):
    """Skip without these programs or absolute paths. CI installs them all, so there it fails."""
    for need in map(str, needs):
        if not (Path(need).exists() if os.path.isabs(need) else shutil.which(need)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {need}")
