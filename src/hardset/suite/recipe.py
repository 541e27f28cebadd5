"""Recipes: validated TOML, laid over the default recipe."""

import os
import re
import tomllib
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, create_model, model_validator

from hardset.difficulty.dimension import Dimension, RecipeTable, Switch, WholeNumber
from hardset.difficulty.registry import DIMENSIONS, category_descriptions, dimension_class
from hardset.errors import HardsetError
from hardset.records import ALL
from hardset.registry import allow_imports_from, is_class_path
from hardset.storage.paths import StrPath
from hardset.storage.reading import iter_lines

MOST_SPARES = 500
"""Each spare costs a parse, and a review seldom rejects more items of one category."""
_PLACES = (".corpus", ".parallel", ".estimator", ".rerank", ".rater", ".systems")
_CATEGORY_FILE = re.compile(r"\.categories\..+\.(?:phrases|glossary)")
_RATING_COLUMNS = ("predicted", "light", "encoder", "refit", "line", "source")


class SelectionSettings(RecipeTable):
    """The table `[selection]` says how items are picked among the eligible."""

    estimator: str
    core: float = Field(gt=0, le=1)
    outside_core: float = Field(ge=0, le=1)
    topic: float = Field(gt=0, le=1)
    rerank: str
    rater: str
    shortlist: float = Field(ge=1, le=100)


class PanelRules(RecipeTable):
    """The table `[panel]` names the systems that re-rank a shortlist, by their disagreement or by a metric."""

    systems: list[str]
    backend: str
    url: str
    metric: str


class CategoryRules(Dimension.Settings):
    """A table `[categories.NAME]` defines a category by one of `phrases`, `glossary` and `pattern`."""

    phrases: str = ""
    """A file with a phrase a line."""
    glossary: str = ""
    """A table of source and target terms."""
    pattern: str = ""
    """A regular expression."""
    description: str = ""
    foci: str = ""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(map(bool, (self.phrases, self.glossary, self.pattern))) != 1:
            raise ValueError("give exactly one of phrases, glossary and pattern")
        return self


class Recipe(RecipeTable):
    """All the settings of a build. `load_recipe` makes one, with a further field for each dimension's table."""

    name: str = Field(pattern=r"^\w[\w.-]*$", max_length=80)
    pair: str
    size: WholeNumber
    spares: Annotated[float, Field(ge=0, le=100)] | Literal["auto"]
    seed: int = Field(strict=True, ge=0, lt=2**63)
    control: Switch
    strata: Annotated[int, Field(gt=0, le=100, strict=True)]
    keep: WholeNumber
    corpus: list[str]
    parallel: list[str]
    interface_strings: Switch
    dimensions: list[type[Dimension]]
    """The user's own, besides the built-in ones."""
    categories: dict[str, CategoryRules]
    selection: SelectionSettings
    panel: PanelRules
    caps: dict[str, WholeNumber]

    def dimension_settings(self) -> dict[type[Dimension], Dimension.Settings]:
        """Return the table of each dimension, whether it is enabled or not."""
        return {dimension: getattr(self, dimension.name) for dimension in (*DIMENSIONS.values(), *self.dimensions)}

    @property
    def spare_count(self) -> int:
        """The number of spares that each category should have."""
        return min(self.size, MOST_SPARES) if self.spares == "auto" else round(self.size * self.spares)

    @property
    def parsing(self) -> Any:
        """The table that has the keys `parser` and `budget`."""
        return getattr(self, parser_table())

    def recorded(self) -> dict[str, Any]:
        """Return it for a manifest, which names inputs and models by their content, and never by a place."""
        places: dict[str, Any] = dict.fromkeys(["corpus", "parallel", "panel", "dimensions"], True)
        places["categories"] = {"__all__": {"phrases", "glossary"}}
        return self.model_dump(mode="json", exclude=places | {"selection": {"estimator", "rerank", "rater"}})


RecipeLike = StrPath | Recipe | Mapping[str, Any]
"""A built-in recipe's name, a TOML file, a Recipe, or a dict with the keys of such a file."""


def parser_table() -> str:
    """Name the table that sets up the parser for all: that of the first dimension that needs one."""
    return next(name for name, dimension in DIMENSIONS.items() if dimension.needs_parser)


def built_in_recipes() -> dict[str, Path]:
    """Return the files of the recipes that come with hardset, by name."""
    folder = Path(str(resources.files("hardset.recipes")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def load_recipe(recipe: RecipeLike = "default", overrides: dict[str, Any] | None = None) -> Recipe:
    """Read and check a recipe. `overrides` has the shape of a recipe, and wins."""
    if isinstance(recipe, str | os.PathLike):
        label, settings = os.fspath(recipe), _settings(os.fspath(recipe), Path(), [])
    elif isinstance(recipe, Recipe | Mapping):
        own = recipe.model_dump() if isinstance(recipe, Recipe) else {"name": "custom", **recipe}
        label, settings = "The recipe", _extended(own, Path(), [])
    else:
        raise HardsetError(f"A recipe cannot be {recipe!r}. Give a name, the path of a TOML file, or a dict.")
    settings = _merged(settings, _anchored(overrides or {}, None))
    dimensions, explained = _all_dimensions(settings["dimensions"]), f"{built_in_recipes()['default']} explains each."
    tables: dict[str, Any] = {dimension.name: (dimension.Settings, ...) for dimension in dimensions}
    try:
        model = create_model("Recipe", __base__=Recipe, **tables)
        valid: Recipe = model.model_validate({name: {} for name in tables} | settings)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"][: 3 if problem["loc"][0] == "categories" else 2]))
        reason = "unknown key" if problem["type"] == "extra_forbidden" else problem["msg"].removeprefix("Value error, ")
        raise HardsetError(f"{label}: {key}: {reason}. {explained}") from None
    _check_category_names(label, valid)
    caps = {"article", *valid.categories, *(dimension.cap_key or dimension.name for dimension in dimensions)}
    if unknown := valid.caps.keys() - caps:
        raise HardsetError(f"{label}: caps.{min(unknown)}: unknown key. {explained}")
    return valid


def _all_dimensions(own: list[type[Dimension]]) -> list[type[Dimension]]:
    """A name is also that of a table, a category and a column, so it must be free as each."""
    taken = {ALL, "extends", "article", *category_descriptions(), *Recipe.model_fields, *_RATING_COLUMNS}
    for dimension in own:
        for name in (dimension.name, *dimension.halves):
            if name in taken or hasattr(Recipe, name):
                raise HardsetError(f"The dimension {dimension.__name__}: the name '{name}' is taken. Choose another.")
            taken.add(name)
    return [*DIMENSIONS.values(), *own]


def _check_category_names(label: str, recipe: Recipe) -> None:
    """Results treat names that differ only in case as one category."""
    taken = {
        ALL,
        "article",
        *category_descriptions(),
        *_RATING_COLUMNS,
        *(kind.cap_key for kind in DIMENSIONS.values()),
    }
    taken.update(name for dimension in recipe.dimensions for name in (dimension.name, *dimension.halves))
    for name in recipe.categories:
        if not re.fullmatch(r"\w(?:[\w -]{0,58}\w)?", name):
            raise HardsetError(f"{label}: categories.{name}: name a category with letters, digits, spaces and dashes.")
        if name.casefold() in taken:
            raise HardsetError(f"{label}: categories.{name}: the name '{name}' is taken. Choose another.")
        taken.add(name.casefold())


def _settings(name: str, folder: Path, extending: list[Path]) -> dict[str, Any]:
    built_in = built_in_recipes()
    path = built_in.get(name, folder / name)
    if not path.is_file():
        raise HardsetError(f"No recipe '{name}'. Use {', '.join(built_in)}, or the path of a TOML file.")
    if path.resolve() in extending:
        raise HardsetError(f"{path}: it extends itself. Name another recipe in `extends`.")
    own = {"name": "-".join(path.stem.split()), **_read(path)}
    return own if path == built_in["default"] else _extended(own, path.parent, [*extending, path.resolve()])


def _extended(own: dict[str, Any], folder: Path, extending: list[Path]) -> dict[str, Any]:
    return _merged(_settings(str(own.pop("extends", "default")), folder, extending), _anchored(own, folder))


def _anchored(settings: Any, folder: Path | None, key: str = "") -> Any:
    """Import the dimensions, and name the files that lie in the recipe's `folder` from the current one."""
    if key == ".dimensions":
        named = settings if isinstance(settings, list | tuple) else [settings]
        return [dimension_class(dimension, folder or Path()) for dimension in named]
    if folder and key in (".panel.backend", ".panel.metric") and is_class_path(str(settings).partition("=")[0]):
        allow_imports_from(folder)
    if isinstance(settings, os.PathLike):
        return os.fspath(settings)
    if isinstance(settings, dict):
        return {name: _anchored(value, folder, f"{key}.{name}") for name, value in settings.items()}
    if isinstance(settings, list):
        return [_anchored(value, folder, key) for value in settings]
    if folder and settings and isinstance(settings, str) and _CATEGORY_FILE.fullmatch(key):
        is_elsewhere = not (folder / settings).exists() and Path(settings).exists()
        return settings if is_elsewhere else str(folder / settings)
    is_place = key.endswith(_PLACES) and isinstance(settings, str) and settings not in ("", "light", "encoder")
    return str(folder / settings) if folder and is_place and (folder / settings).exists() else settings


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(iter_lines(path)))
    except tomllib.TOMLDecodeError as error:
        raise HardsetError(f"{path}: not valid TOML: {error}. Mend that line.") from None


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Tables are merged key by key, and dimensions are added. Any other value replaces the one in `base`."""
    merged = base | changes
    for key in base.keys() & changes.keys():
        if isinstance(base[key], dict) and isinstance(changes[key], dict):
            merged[key] = _merged(base[key], changes[key])
        elif key == "dimensions" and isinstance(base[key], list):
            merged[key] = list(dict.fromkeys(base[key] + changes[key]))
    return merged
