"""python -m builders.estimators train|check|suites --ratings FOLDER --clones FOLDER --corpora FOLDER"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from builders.estimators.checks import check_estimators
from builders.estimators.data import RatingSet, read_corpora
from builders.estimators.ratings import read_ratings
from builders.estimators.suite_checks import check_suites
from builders.estimators.training import Trainer
from hardset.difficulty.estimators import TABLES, write_estimator


def write_estimators(trainer: Trainer, sets: Sequence[RatingSet]) -> None:
    """Replace the shipped files with estimators that have learnt from all the ratings."""
    trained = trainer.train(sets)
    for code, estimator in [*trained.encoders.items(), *trained.lights.items()]:
        write_estimator(estimator, TABLES / f"{'-'.join(filter(None, [estimator.about.kind, code]))}.npz")


def main() -> None:
    tasks = {"train": write_estimators, "check": check_estimators, "suites": check_suites}
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("tasks", choices=tasks, nargs="+")
    arguments.add_argument("--ratings", type=Path, required=True, help="tables that `hardset validate` reads")
    arguments.add_argument("--clones", type=Path, required=True, help="the repositories that the model card lists")
    arguments.add_argument("--corpora", type=Path, required=True, help="files from `hardset extract`")
    given = arguments.parse_args()
    trainer = Trainer(read_corpora(given.corpora))
    sets = list(map(RatingSet.of, read_ratings(given.ratings, given.clones)))
    for task in given.tasks:
        tasks[task](trainer, sets)


main()
