import os
import signal
import tempfile

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell starts background jobs with SIGINT ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    """pycc's runtime is built away from the user's cache, in a folder that workers inherit."""
    if not hasattr(config, "workerinput"):
        folder = tempfile.TemporaryDirectory(prefix="pycc-runtime-")
        config.add_cleanup(folder.cleanup)
        os.environ["PYCC_CACHE"] = folder.name
