"""Progress bars and notes. Bars show only on a terminal; notes go to the logger `hardset`."""

import logging
from typing import Any

log = logging.getLogger("hardset")


def progress_bar(description: str, total: int | None, unit: str) -> Any:
    from tqdm import tqdm

    return tqdm(desc=description, total=total, unit=unit, unit_scale=True, disable=None, leave=False)
