"""The largest inputs that are accepted. Anything past one of these is refused before it is read."""

MAX_CLASSES = 4096
"""Classes in one deck or machine."""
MAX_PIXELS = 120_000_000
"""Pixels in one picture."""
MAX_FILES = 1_000_000
"""Files and folders in one deck's folder or zip."""
MAX_UNPACKED_BYTES = 4 * 2**30
"""What one zip may hold once unpacked."""
MAX_TABLE_BYTES = 2**31
"""One IDX or CSV file, once unpacked."""
