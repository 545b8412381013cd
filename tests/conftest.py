import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of real handwriting, which is not part of the repository."""
    if "MARK1_DATA" not in os.environ:
        pytest.skip("set MARK1_DATA to the folder of handwriting data to run this test")
    return Path(os.environ["MARK1_DATA"])
