"""A suite for Hugging Face `datasets`: one Parquet file, and the front matter of its card."""

import io
from collections.abc import Sequence

import orjson

from hardset.records import Item
from hardset.storage.writing import json_line
from hardset.text.languages import Pair

FORMAT_VERSION = 1
DATA = "test.parquet"


def parquet_bytes(items: Sequence[Item], about: dict[str, str]) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {
        **dict.fromkeys(("id", "source", "category", "half"), pa.string()),
        "references": pa.list_(pa.string()),
        **dict.fromkeys(("score", "predicted"), pa.float64()),
        "length": pa.int64(),
        **dict.fromkeys(("title", "revision_id", "url", "before", "after"), pa.string()),
        "converted": pa.bool_(),
    }
    columns = {name: pa.array([getattr(item, name) for item in items], kind) for name, kind in types.items()}
    columns["evidence"] = pa.array([json_line(item.evidence) for item in items])  # its keys differ by category
    metadata = {"hardset": orjson.dumps({"format_version": FORMAT_VERSION, **about})}
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns, metadata=metadata), buffer)
    return buffer.getvalue()


def front_matter(name: str, pair: Pair, licence: str, data_file: str) -> str:
    """JSON values are YAML too, and keep a name from being read as anything but text."""
    facts = {
        "pretty_name": name,
        "license": licence,
        "language": list(dict.fromkeys(language.base for language in pair)),
        "task_categories": ["translation"],
        "configs": [{"config_name": "default", "data_files": [{"split": "test", "path": data_file}]}],
    }
    return "---\n" + "".join(f"{key}: {json_line(value)}\n" for key, value in facts.items()) + "---\n\n"
