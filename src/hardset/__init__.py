"""Machine-translation test suites that are hard for a stated reason, with statistics that hold."""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.1.0"

_HOMES = {
    "HardsetError": "errors",
    "Batch": "metrics.base",
    "Metric": "metrics.base",
    "SegmentMetric": "metrics.base",
    "Evaluation": "results",
    "Suite": "suite.storage",
    "adopt": "exchange.adopt",
    "BuildOptions": "building.build",
    "build": "building.build",
    "doctor": "compute.doctor",
    "evaluate": "evaluation.evaluate",
    "EvaluateOptions": "evaluation.options",
    "ExportOptions": "exchange.export",
    "export": "exchange.export",
    "extract": "corpus.extract",
    "ImportOptions": "exchange.import_outputs",
    "import_outputs": "exchange.import_outputs",
    "make_lexicon": "lexicon.making",
    "RateOptions": "rating.rate",
    "rate": "rating.rate",
    "import_references": "exchange.import_references",
    "load_results": "report.report",
    "make_report": "report.report",
    "export_review": "review.review",
    "finish_review": "review.review",
    "import_review": "review.review",
    "record_review": "review.review",
    "review_server": "review.review",
    "review_status": "review.review",
    "diff": "exchange.suites",
    "load_suite": "exchange.suites",
    "verify": "exchange.suites",
    "TranslateOptions": "systems.translate",
    "translate": "systems.translate",
    "ValidateOptions": "rating.validate",
    "validate": "rating.validate",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from hardset.building.build import BuildOptions as BuildOptions
    from hardset.building.build import build as build
    from hardset.compute.doctor import doctor as doctor
    from hardset.corpus.extract import extract as extract
    from hardset.errors import HardsetError as HardsetError
    from hardset.evaluation.evaluate import evaluate as evaluate
    from hardset.evaluation.options import EvaluateOptions as EvaluateOptions
    from hardset.exchange.adopt import adopt as adopt
    from hardset.exchange.export import ExportOptions as ExportOptions
    from hardset.exchange.export import export as export
    from hardset.exchange.import_outputs import ImportOptions as ImportOptions
    from hardset.exchange.import_outputs import import_outputs as import_outputs
    from hardset.exchange.import_references import import_references as import_references
    from hardset.exchange.suites import diff as diff
    from hardset.exchange.suites import load_suite as load_suite
    from hardset.exchange.suites import verify as verify
    from hardset.lexicon.making import make_lexicon as make_lexicon
    from hardset.metrics.base import Batch as Batch
    from hardset.metrics.base import Metric as Metric
    from hardset.metrics.base import SegmentMetric as SegmentMetric
    from hardset.rating.rate import RateOptions as RateOptions
    from hardset.rating.rate import rate as rate
    from hardset.rating.validate import ValidateOptions as ValidateOptions
    from hardset.rating.validate import validate as validate
    from hardset.report.report import load_results as load_results
    from hardset.report.report import make_report as make_report
    from hardset.results import Evaluation as Evaluation
    from hardset.review.review import export_review as export_review
    from hardset.review.review import finish_review as finish_review
    from hardset.review.review import import_review as import_review
    from hardset.review.review import record_review as record_review
    from hardset.review.review import review_server as review_server
    from hardset.review.review import review_status as review_status
    from hardset.suite.storage import Suite as Suite
    from hardset.systems.translate import TranslateOptions as TranslateOptions
    from hardset.systems.translate import translate as translate


def __getattr__(name: str) -> object:
    """Each name loads on first use, so that importing hardset costs nothing."""
    if name not in _HOMES:
        raise AttributeError(f"module 'hardset' has no attribute '{name}'")
    return getattr(importlib.import_module(f"hardset.{_HOMES[name]}"), name)
