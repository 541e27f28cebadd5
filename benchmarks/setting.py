"""What the benchmarks share."""

import os
from pathlib import Path


def data_folder() -> Path:
    """Real data lies beside the checkout, or where HARDSET_DATA says."""
    return Path(os.environ.get("HARDSET_DATA") or Path(__file__).parents[2] / "shared" / "data")
