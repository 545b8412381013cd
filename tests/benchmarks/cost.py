"""What a piece of work costs in processor time and resident memory. This needs Linux."""

import gc
import re
import time
from pathlib import Path

from mark1.console.background import return_free_memory


def megabytes():
    """Resident now, once free memory is given back; and the most since the last reading."""
    return_free_memory()
    status = Path("/proc/self/status").read_text()
    Path("/proc/self/clear_refs").write_text("5")
    return [int(re.search(rf"{name}:\s*(\d+)", status)[1]) * 1024e-6 for name in ("VmRSS", "VmHWM")]


def cost(work, *arguments):
    """The result; and in words, the time and the most memory beyond what was already held."""
    gc.collect()
    before, began = megabytes()[0], time.process_time()
    result = work(*arguments)
    seconds = time.process_time() - began
    return result, f"{seconds:.2f} s, {megabytes()[1] - before:.0f} MB"
