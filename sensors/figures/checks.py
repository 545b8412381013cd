"""Refuse a deck that cannot be drawn."""

from sensors.errors import InputError


def require_at_least(**limits: tuple[float, float]) -> None:
    """Check arguments given as name=(value, least)."""
    for name, (value, least) in limits.items():
        if not value >= least:
            raise InputError(f"{name} must be at least {least}, not {value}")
