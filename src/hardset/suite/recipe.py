"""Recipes: validated TOML, laid over the default recipe."""

import tomllib
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from hardset.errors import HardsetError
from hardset.files import iter_lines


def _ascending(band: tuple[Any, Any]) -> tuple[Any, Any]:
    if not 0 < band[0] <= band[1]:
        raise ValueError("must be [low, high] with 0 < low <= high")
    return band


Count = Annotated[int, Field(gt=0, strict=True)]
Switch = Annotated[bool, Field(strict=True)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Caps(_Section):
    article: Count
    word: Count
    pattern: Count
    ambiguous_word: Count


class DimensionRules(_Section):
    enabled: Switch
    eligible: float = Field(gt=0, le=1)


class WordRules(DimensionRules):
    frequencies: Literal["auto", "wordfreq", "parallel"]
    min_pairs: Count
    zipf: Annotated[tuple[float, float], AfterValidator(_ascending)]
    counts: Annotated[tuple[int, int], AfterValidator(_ascending)]
    counts_at_pairs: Count
    skip_names: Switch
    skip_typos: Switch


class GrammarRules(DimensionRules):
    parser: Literal["spacy", "benepar"]
    budget: Count | Literal["all"]
    min_count: Count


class EntropyRules(DimensionRules):
    aggregate: Literal["mean", "sum"]


class Recipe(_Section):
    name: str = Field(pattern=r"^\w[\w.-]*$", max_length=80)
    pair: str
    size: Count
    spares: float = Field(ge=0, le=100)
    seed: int = Field(strict=True, ge=0, lt=2**63)
    control: Switch
    strata: Annotated[int, Field(gt=0, le=100, strict=True)]
    caps: Caps
    word: WordRules
    length: DimensionRules
    grammar: GrammarRules
    entropy: EntropyRules


def built_in_recipes() -> dict[str, Path]:
    folder = Path(str(resources.files("hardset.recipes")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def load_recipe(name: str | Path = "default", overrides: dict[str, Any] | None = None) -> Recipe:
    """`name` is a built-in recipe or a TOML file. `overrides` has the shape of a recipe, and wins."""
    built_in = built_in_recipes()
    path = built_in.get(str(name), Path(name))
    if not path.is_file():
        raise HardsetError(f"No recipe '{name}'. Use {', '.join(built_in)}, or the path of a TOML file.")
    settings = _merged(_read(built_in["default"]), {"name": "-".join(path.stem.split()), **_read(path)})
    try:
        return Recipe.model_validate(_merged(settings, overrides or {}))
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"][:2]))
        reason = "unknown key" if problem["type"] == "extra_forbidden" else problem["msg"]
        raise HardsetError(f"{name}: {key}: {reason}. {built_in['default']} explains every key.") from None


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(iter_lines(path)))
    except tomllib.TOMLDecodeError as error:
        raise HardsetError(f"{path}: not valid TOML: {error}. Mend that line.") from None


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if nested else value
    return merged
