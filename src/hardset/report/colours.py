"""Colours that colour-blind readers tell apart, and that leave black text readable on screen and in grey print."""

from functools import cache

SERIES = ("0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9")
"""From Okabe and Ito's palette. Each series also has a marker of its own."""
MUTED = "B4BAC2"
_BLUE, _ORANGE = (0x5B, 0xA3, 0xD6), (0xF0, 0x9A, 0x4E)
_STEPS = 40


def shade(strength: float) -> str:
    """Return a colour from orange at -1 through white to blue at 1."""
    return _shade(round(_STEPS * max(-1.0, min(1.0, strength))))


@cache
def _shade(step: int) -> str:
    return "".join(f"{round(255 + (full - 255) * abs(step) / _STEPS):02X}" for full in (_ORANGE, _BLUE)[step > 0])
