"""`hf:NAME/CONFIG`: the training split of a data set, streamed through `datasets`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hardset.compute.cache import remembered_digest
from hardset.errors import HardsetError, require_extra
from hardset.storage.hashes import digest


class HubDataset:
    """NAME is `owner/name` on the Hub, or a folder. The Hub's is read at one commit, `@REVISION` or the newest."""

    def __init__(self, spec: str, parts: int | None) -> None:
        require_extra("datasets", "datasets", spec)
        import datasets
        import fsspec
        import huggingface_hub

        self.name = spec
        path, config, revision = _parse(spec)
        with self._explained():
            local = Path(path).is_dir()
            commit = None if local else huggingface_hub.dataset_info(path, revision=revision).sha
            builder = datasets.load_dataset_builder(path, config, revision=commit)
            splits = builder.config.data_files
            if "train" not in splits and len(splits) > 1:
                raise HardsetError(f"{spec}: has no split 'train', but {', '.join(splits)}. Use another data set.")
            split = "train" if "train" in splits else str(next(iter(splits)))
            files = list(splits[split])[:parts]
            self._stream = builder.as_streaming_dataset(split)
            self._parts = range(min(self._stream.num_shards, len(files)))
            described = (builder.info.splits or {}).get(split)
            if described and described.num_bytes:
                self.size: int = described.num_bytes * len(files) // len(splits[split])
            else:
                store, place = fsspec.core.url_to_fs(files[0])
                self.size = store.size(place) * len(files)
        self._pinned = {
            "name": Path(path).resolve().name if local else path,
            "config": builder.config.name,
            "split": split,
            "files": f"{len(files)} of {len(splits[split])}",
            "revision": commit or digest([remembered_digest(Path(file)) for file in files]),
        }

    def pinned(self) -> dict[str, str]:
        return self._pinned

    def rows(self) -> Iterator[dict[str, Any]]:
        with self._explained():
            for part in self._parts:
                yield from self._stream.shard(self._stream.num_shards, part)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except HardsetError:
            raise
        except Exception as error:  # datasets passes on the errors of each format's and each store's library
            cause = " ".join(str(error).split())[:400] or type(error).__name__
            raise HardsetError(
                f"{self.name}: cannot be read ({cause}). Check the name, the configuration and your access."
            ) from None


def _parse(spec: str) -> tuple[str, str | None, str | None]:
    """The data set, its configuration and its revision."""
    name = spec.removeprefix("hf:")
    folder, _, last = name.rpartition("/")
    card = Path(folder) / "README.md"
    if folder and card.is_file() and f"config_name: {last}" in card.read_text(errors="replace"):
        return folder, last, None
    if name and Path(name).is_dir():
        return name, None, None
    name, _, revision = name.partition("@")
    owner, *rest = name.split("/")
    if not owner or not all(rest) or len(rest) not in (1, 2):
        raise HardsetError(
            f"{spec}: not a data set. Write hf:OWNER/NAME/CONFIG, as hf:wikimedia/wikipedia/20231101.en."
        )
    return f"{owner}/{rest[0]}", rest[1] if rest[1:] else None, revision or None
