"""Progress bars and notes. Bars show only on a terminal; notes go to the logger `hardset`."""

import logging
from typing import Any

log = logging.getLogger("hardset")


def progress_bar(description: str, total: int | None, unit: str, show: bool = True) -> Any:
    from tqdm import tqdm

    hidden = None if show else True  # None leaves it to whether there is a terminal
    return tqdm(desc=description, total=total, unit=unit, unit_scale=True, disable=hidden, leave=False)
