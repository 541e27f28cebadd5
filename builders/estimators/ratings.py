"""Reads the published ratings that the estimators learn from, each from its own project's files."""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from hardset.rating.rated_sources import RatedSources, gathered, read_rated
from hardset.storage.reading import iter_lines, iter_records

_MQM_PENALTIES = {"critical": 10, "major": 5, "minor": 1}
_HUMAN_TRANSLATION = re.compile("human|ref", re.IGNORECASE)
_BIOMEDICAL_PAIRS = ("en-de", "en-fr", "en-zh", "de-en", "es-en", "fr-en", "ru-en", "zh-en")
"""The others have few systems."""
_INDIC_SOURCES = 2_000
"""Of about 7,000 a pair, to save the encoder's time."""

Row = tuple[str, str, str, float]
"""Source, document, system and score."""


def read_ratings(tables: Path, clones: Path) -> list[RatedSources]:
    """Read every set of ratings, each named like `wmt23.en-de.mqm`.

    `tables` holds files with such names that `hardset validate` reads, and `clones` the repositories that the
    model card lists.
    """
    found = {path.name.partition(".tsv")[0]: read_rated(path) for path in _rating_tables(tables)}
    for reader in (_ted, _wmt20, _wmt23_hebrew, _wmt25, _biomedical, _indic):
        for name, rows in reader(clones):
            found[name] = gathered(name, [row for row in rows if not _HUMAN_TRANSLATION.match(row[2])])
    return [RatedSources(name, rated.texts, rated.scores, rated.groups) for name, rated in sorted(found.items())]


def _rating_tables(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*.??-??.*") if not path.name.startswith("mlqe-tags")]


def _split(path: Path, separator: str | None = None) -> list[list[str]]:
    return [line.split(separator) for line in iter_lines(path) if line]


def _ted(clones: Path) -> Iterator[tuple[str, list[Row]]]:
    """Adds up each rater's errors with the weights of Freitag et al. (2021)."""
    for source, target in (("en", "de"), ("zh", "en")):
        header, *lines = _split(
            clones / f"wmt-mqm-human-evaluation/ted/{source}{target}/mqm_ted_{source}{target}.tsv", "\t"
        )
        penalties: dict[tuple[str, str], dict[str, float]] = defaultdict(lambda: defaultdict(float))
        segments = {}
        for row in (dict(zip(header, cells, strict=False)) for cells in lines):
            penalty: float = _MQM_PENALTIES.get(row["severity"].lower(), 0)
            if row["category"].startswith("Non-translation"):
                penalty = 25
            elif penalty == 1 and row["category"] == "Fluency/Punctuation":
                penalty = 0.1
            penalties[row["seg_id"], row["system"]][row["rater"]] += penalty
            segments.setdefault(row["seg_id"], (re.sub("</?v>", "", row["source"]).strip(), row["doc"]))
        rows = [(*segments[at], system, -fmean(raters.values())) for (at, system), raters in penalties.items()]
        yield f"ted.{source}-{target}.mqm", rows


def _wmt20(clones: Path) -> Iterator[tuple[str, list[Row]]]:
    for pair, test_set in (("en-de", "eng-deu/newstest2020.eng"), ("zh-en", "zho-eng/newstest2020.zho")):
        sources, code = list(iter_lines(clones / "OPUS-MT-testsets/testsets" / test_set)), pair.replace("-", "")
        scores = clones / f"wmt-mqm-human-evaluation/newstest2020/{code}/mqm_newstest2020_{code}.avg_seg_scores.tsv"
        rows = [(sources[int(line) - 1], "", system, float(score)) for system, score, line in _split(scores)[1:]]
        yield f"wmt20.{pair}.mqm", rows


def _wmt23_hebrew(clones: Path) -> Iterator[tuple[str, list[Row]]]:
    folder = clones / "ErrorSpanAnnotation/data/mt-metrics-eval-v2/wmt23"
    sources, documents = list(iter_lines(folder / "sources/he-en.txt")), _split(folder / "documents/he-en.docs")
    rows = [
        (sources[at % len(sources)], documents[at % len(sources)][1], system, float(score))
        for at, (system, score) in enumerate(_split(folder / "human-scores/he-en.mqm.seg.score"))
        if score != "None"
    ]
    yield "wmt23.he-en.mqm", rows


def _wmt25(clones: Path) -> Iterator[tuple[str, list[Row]]]:
    """These scores are a language model's, GEMBA-ESA with GPT-4.1. One system in one language counts as a system."""
    folder = clones / "wmt25-general-mt/data"
    paragraphs = {
        record["doc_id"].split("_#_")[-1]: record["source"].split("\n\n")
        for _, record in iter_records(folder / "systems/Yandex.jsonl")
    }
    rows = [
        (source, record["document_id"], f"{path.stem} {record['language_pair']}", float(score))
        for path in sorted((folder / "automatic_scores").glob("*.jsonl"))
        for _, record in iter_records(path)
        if record["language_pair"].startswith("en-")
        and len(sources := paragraphs.get(record["document_id"], []))
        == len(scores := record["metric_scores"].get("GEMBA-ESA-GPT4.1", []))
        for source, score in zip(sources, scores, strict=True)
        if score is not None
    ]
    yield "wmt25.en-xx.gemba", rows


def _biomedical(clones: Path) -> Iterator[tuple[str, list[Row]]]:
    for pair in _BIOMEDICAL_PAIRS:
        folder = clones / "bio-mqm-dataset/data/v2/target/main_phase/round_two" / pair.replace("-", "2")
        rows = [
            (rated["source"], rated["DOC_ID"], path.stem, -float(penalty))
            for path in sorted(folder.glob("*.json"))
            for rated in json.loads(path.read_bytes())
            for penalty in [sum(_MQM_PENALTIES.get(error["severity"].lower(), 0) for error in rated["target_errors"])]
        ]
        yield f"bio.{pair}.mqm", rows


def _indic(clones: Path) -> Iterator[tuple[str, list[Row]]]:
    for target in ("hi", "ta"):
        path = clones / f"wmt-qe-2023-data/task_1/en-{target}/train.en{target}.df.short.tsv"
        with path.open(encoding="utf-8", newline="") as stream:
            rows = [(row["original"], "", "", float(row["z_mean"])) for row in csv.DictReader(stream, delimiter="\t")]
        yield f"qe23.en-{target}.da", rows[:: len(rows) // _INDIC_SOURCES][:_INDIC_SOURCES]
