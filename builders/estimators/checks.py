"""The estimators and the dimensions on the ratings that were set aside, as Markdown tables."""

from collections.abc import Iterable, Sequence

import numpy as np

from builders.estimators.damage import mean_changes
from builders.estimators.data import RatingSet, without
from builders.estimators.encoder_training import DAMAGED, DAMAGED_IN
from builders.estimators.set_aside import is_set_aside
from builders.estimators.teacher import mean_states
from builders.estimators.training import Trained, Trainer
from hardset.rating.measuring import RateOptions, dimension_ratings
from hardset.rating.validate import compare
from hardset.stats.arrays import Estimate, Floats
from hardset.text.languages import get_pair

WIKIPEDIA = "mlqe-train.en-zh"


def shown(estimate: Estimate, digits: int = 2) -> str:
    return "{:.{n}f} ({:.{n}f} to {:.{n}f})".format(*estimate, n=digits)


def print_table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |", flush=True)


def check_estimators(trainer: Trainer, sets: Sequence[RatingSet]) -> None:
    """Train without the ratings that are set aside, and measure on them."""
    aside = [own.part(marked) for own in sets if (marked := is_set_aside(own.rated)).any()]
    trained = trainer.train(without(sets, [text for own in aside for text in own.texts]))
    header = [
        "Ratings (sources)",
        "Drop of light",
        "Drop of encoder",
        "DEC of length",
        "Ratio, light",
        "Ratio, encoder",
    ]
    print_table("The estimators", header, (_row(trained, own) for own in aside))
    [wikipedia] = [own for own in aside if own.name == WIKIPEDIA]
    print_table(f"The dimensions on {WIKIPEDIA}", ["", "Drop", "At equal length", "DEC"], _dimension_rows(wikipedia))
    print_table("What damage adds to a rating", ["", "light", "encoder"], _damage_rows(trainer, trained))


def _predictions(trained: Trained, own: RatingSet) -> dict[str, Floats]:
    encoder, light = trained.encoder(own.language.code), trained.lights.get(own.language.code)
    found = {"length": own.lengths, "encoder": encoder.with_length(own.states @ encoder.weights, own.lengths)}
    return found | ({"light": light(own.texts)} if light else {})


def _row(trained: Trained, own: RatingSet) -> list[str]:
    found = compare(_predictions(trained, own), own.rated, own.language).measures
    of_length, kinds = found["length"].dec.value, [found.get(kind) for kind in ("light", "encoder")]
    drops = [shown(kind.drop) if kind else "" for kind in kinds]
    ratios = [f"{kind.dec.value / of_length:.2f}" if kind else "" for kind in kinds]
    return [f"{own.name} ({len(own.lengths):,})", *drops, f"{of_length:.3f}", *ratios]


def _dimension_rows(own: RatingSet) -> Iterable[list[str]]:
    for recipe in ("default", "paper"):
        options, pair = RateOptions(recipe=recipe), get_pair(own.name.split(".")[1])
        scores = dimension_ratings(own.texts, pair, options, count_here=True).scores
        for name, found in compare(scores, own.rated, own.language).measures.items():
            yield [f"{name} in {recipe}", shown(found.drop), shown(found.drop_at_equal_length), shown(found.dec, 3)]


def _damage_rows(trainer: Trainer, trained: Trained) -> Iterable[list[str]]:
    """Length is left out, since a sentence that is cut off would rate lower for that alone."""
    for code, light in trained.lights.items():
        texts = trainer.corpora[code].texts[1:DAMAGED:2]
        shifts = [mean_changes(texts, light.language, light.reader.features) @ light.weights]
        if code in DAMAGED_IN:
            shifts.append(mean_changes(texts, light.language, mean_states) @ trained.encoder(code).weights)
        yield [code, *(f"{np.mean(kinds):+.3f}" for kinds in shifts)]
