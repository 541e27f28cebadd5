"""Counts in messages, with the words around them in the right number."""


def by_number(count: float, singular: str, plural: str) -> str:
    """Return the wording that goes with a count, such as `has` or `have`."""
    return singular if count == 1 else plural


def counted(count: int, noun: str, plural: str = "") -> str:
    """Return a count with its noun, as in `2 items`. A `plural` is needed where it is not the noun with an s."""
    return f"{count:,} {by_number(count, noun, plural or f'{noun}s')}"
