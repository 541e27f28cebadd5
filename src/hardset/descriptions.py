"""The typed descriptions that go with stored things: a suite's manifest, a run's settings, and the like."""

from typing import Any, ClassVar, Self

import orjson
from pydantic import BaseModel, ConfigDict

from hardset.errors import HardsetError


class Description(BaseModel):
    """Keys that it does not know are kept, so that nothing stored is lost when it is written again."""

    model_config = ConfigDict(extra="allow", protected_namespaces=(), defer_build=True)

    def as_json(self) -> dict[str, Any]:
        """The description as its file has it. Optional fields that were never given are left out."""
        return self.model_dump(mode="json", exclude_unset=True)

    def __getitem__(self, key: str) -> Any:
        """A key's value as the file has it, which is how the manual describes it."""
        return self.model_dump(mode="json", include={key}, exclude_unset=key in self.model_fields_set)[key]


class StoredDescription(Description):
    """A description that is stored as one JSON object, with the version of its format."""

    KIND: ClassVar[str]
    """What messages call the stored thing, such as `suite`."""
    FORMAT_VERSION: ClassVar[int] = 1

    @classmethod
    def parse(cls, data: bytes | str, name: object, damaged: str) -> Self:
        """Read the JSON of the file `name`. If that fails, the error says `damaged` of it."""
        try:
            stored = orjson.loads(data.removeprefix(b"\xef\xbb\xbf") if isinstance(data, bytes) else data)
            check_format_version(name, cls.KIND, stored.pop("format_version"), cls.FORMAT_VERSION)
            return cls.model_validate(stored)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise HardsetError(f"{name}: {damaged}") from None

    def as_json(self) -> dict[str, Any]:
        return {"format_version": self.FORMAT_VERSION, **super().as_json()}

    def __getitem__(self, key: str) -> Any:
        return self.FORMAT_VERSION if key == "format_version" else super().__getitem__(key)


def check_format_version(name: object, kind: str, version: int, newest: int) -> None:
    """Refuse the stored thing `name` if a later release wrote it."""
    if version > newest:
        raise HardsetError(f"{name}: {kind} format {version} is newer than this hardset reads. Upgrade hardset.")
