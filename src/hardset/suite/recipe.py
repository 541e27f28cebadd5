"""Recipes: validated TOML, laid over the default recipe."""

import tomllib
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from hardset.errors import HardsetError
from hardset.storage.reading import iter_lines

_PLACES = ("corpus", "parallel", "estimator", "rerank", "rater", "systems")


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


class SelectionRules(_Section):
    estimator: str
    core: float = Field(gt=0, le=1)
    outside_core: float = Field(ge=0, le=1)
    rerank: str
    rater: str
    shortlist: float = Field(ge=1, le=100)


class PanelRules(_Section):
    systems: list[str]
    backend: Literal["vllm", "openai", "transformers"]
    url: str
    metric: str


class DimensionRules(_Section):
    enabled: Switch
    eligible: float = Field(gt=0, le=1)


class WordRules(DimensionRules):
    aggregate: Literal["sum", "rarest"]
    frequencies: Literal["auto", "wordfreq", "parallel"]
    min_pairs: Count
    zipf: Annotated[tuple[float, float], AfterValidator(_ascending)]
    counts: Annotated[tuple[int, int], AfterValidator(_ascending)]
    counts_at_pairs: Count
    skip_names: Switch
    skip_typos: Switch


class GrammarRules(DimensionRules):
    score: Literal["auto", "attachments", "pattern"]
    parser: Literal["spacy", "benepar"]
    budget: Count | Literal["all"]
    min_count: Count

    @property
    def by_pattern(self) -> bool:
        return self.score == "pattern" or (self.score == "auto" and self.parser == "benepar")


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
    keep: Count
    corpus: list[str]
    parallel: list[str]
    selection: SelectionRules
    panel: PanelRules
    caps: Caps
    word: WordRules
    length: DimensionRules
    grammar: GrammarRules
    entropy: EntropyRules

    def recorded(self) -> dict[str, Any]:
        """For a manifest, which names inputs and models by their content, and never by a place."""
        places = {"corpus": True, "parallel": True, "panel": True, "selection": {"estimator", "rerank", "rater"}}
        return self.model_dump(mode="json", exclude=places)  # type: ignore[arg-type]


def built_in_recipes() -> dict[str, Path]:
    folder = Path(str(resources.files("hardset.recipes")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def load_recipe(name: str | Path = "default", overrides: dict[str, Any] | None = None) -> Recipe:
    """`name` is a built-in recipe or a TOML file. `overrides` has the shape of a recipe, and wins."""
    try:
        return Recipe.model_validate(_merged(_settings(str(name), Path(), []), overrides or {}))
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"][:2]))
        reason = "unknown key" if problem["type"] == "extra_forbidden" else problem["msg"]
        raise HardsetError(f"{name}: {key}: {reason}. {built_in_recipes()['default']} explains each.") from None


def _settings(name: str, folder: Path, extending: list[Path]) -> dict[str, Any]:
    built_in = built_in_recipes()
    path = built_in.get(name, folder / name)
    if not path.is_file():
        raise HardsetError(f"No recipe '{name}'. Use {', '.join(built_in)}, or the path of a TOML file.")
    if path.resolve() in extending:
        raise HardsetError(f"{path}: it extends itself. Name another recipe in `extends`.")
    own = {"name": "-".join(path.stem.split()), **_read(path)}
    if path == built_in["default"]:
        return own
    base = _settings(str(own.pop("extends", "default")), path.parent, [*extending, path.resolve()])
    return _merged(base, _anchored(own, path.parent))


def _anchored(settings: Any, folder: Path, key: str = "") -> Any:
    """With the files that lie beside the recipe named from the current folder."""
    if isinstance(settings, dict):
        return {name: _anchored(value, folder, name) for name, value in settings.items()}
    if isinstance(settings, list):
        return [_anchored(value, folder, key) for value in settings]
    is_place = key in _PLACES and isinstance(settings, str) and settings not in ("", "light", "encoder")
    return str(folder / settings) if is_place and (folder / settings).exists() else settings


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
