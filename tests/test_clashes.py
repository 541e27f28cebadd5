"""An output that holds something else is refused before the work, and the same command again is no clash."""

import pytest
from click.testing import CliRunner

import hardset
from hardset import BuildOptions, HardsetError, RateOptions, ValidateOptions
from hardset.cli.grade import grade
from tests.grading.small_suite import ROWS, SYSTEMS, filled, make_suite, word_after_der, write_tsv

SOURCES = [f"The river is {miles} miles long{', they say' * (miles % 5)}." for miles in range(60)]
TARGETS = [f"Der Fluss ist {miles} Meilen lang." for miles in range(60)]
PAIRS = list(zip(SOURCES, TARGETS, strict=True))
QUICK = {"dimensions": ["length"]}


@pytest.fixture(params=["{}/out", "memory://{}/out"])
def output(request, tmp_path):
    return request.param.format(tmp_path)


@pytest.fixture
def refused_before(monkeypatch):
    def check(work, call):
        monkeypatch.setattr(work, lambda *_, **__: pytest.fail(f"{work} ran"))
        with pytest.raises(HardsetError, match=r"already (exists|holds)"):
            call()

    return check


def test_rate(output, refused_before, monkeypatch):
    for _ in range(2):
        hardset.rate(SOURCES, "en-de", output, options=RateOptions(**QUICK))
    sizes, predictions = [], hardset.rating.rate.predictions
    monkeypatch.setattr("hardset.rating.rate.predictions", lambda *own: sizes.append(len(own[1])) or predictions(*own))
    with pytest.raises(HardsetError, match="already exists"):
        hardset.rate(SOURCES, "en-de", output, options=RateOptions(dimensions=["word"]))
    assert sizes == [20]
    refused_before("hardset.rating.rate.dimension_ratings", lambda: hardset.rate(SOURCES[:-1], "en-de", output))


def test_validate(tmp_path, write, refused_before):
    def validate(sources=SOURCES, output=tmp_path / "out.tsv", **options):
        rows = [{"source": source, "score": at % 7} for at, source in enumerate(sources)]
        hardset.validate(rows, "en-de", output, options=ValidateOptions(**QUICK, **options))

    for _ in range(2):
        validate()
    work = "hardset.rating.validate.dimension_ratings"
    refused_before(work, lambda: validate(refit=tmp_path / "new.npz"))
    refused_before(work, lambda: validate(output=None, refit=write("old.npz", "something else")))


@pytest.mark.slow
def test_lexicon(output, write, refused_before):
    for _ in range(2):
        hardset.make_lexicon(PAIRS, "en-de", output, workers=1)
    work = "hardset.lexicon.building.build_lexicon"
    refused_before(work, lambda: hardset.make_lexicon(PAIRS[1:], "en-de", output))
    refused_before(work, lambda: hardset.make_lexicon(PAIRS[1:], "en-de", write("notes.parquet", "mine")))


def test_extract_to_a_url(tmp_path, write, refused_before):
    url = f"memory://{tmp_path}/out.jsonl.gz"
    for _ in range(2):
        hardset.extract(write("a.txt", SOURCES), "en", url, workers=1)
    refused_before(
        "hardset.corpus.extract.write_files", lambda: hardset.extract(write("b.txt", SOURCES[1:]), "en", url)
    )


def test_build(output, write, refused_before):
    def build(corpus, size=2):
        hardset.build(pair="en-de", corpus=corpus, size=size, output=output, options=BuildOptions(parser="none"))

    build(corpus := write("a.txt", SOURCES))
    build(corpus if "://" in output else write("renamed.txt", SOURCES))
    refused_before("hardset.building.build.chosen_lexicon", lambda: build(corpus, size=3))
    refused_before("hardset.building.build.chosen_lexicon", lambda: build(write("b.txt", SOURCES[1:])))


def test_subset(tmp_path, refused_before):
    rows = [{"source": source, "reference": reference} for source, reference in PAIRS]
    suite, other = (hardset.adopt(rows[at:], pair="en-de", output=tmp_path / f"s{at}") for at in (0, 1))
    texts, output = TARGETS, tmp_path / "hard"
    for _ in range(2):
        hardset.subset(suite, {"a": texts}, size=2, output=output)
    work = "hardset.grading.subset.rate_items"
    refused_before(work, lambda: hardset.subset(suite, {"a": texts}, size=3, output=output))
    refused_before(work, lambda: hardset.subset(suite, {"b": texts}, size=2, output=output))
    refused_before(work, lambda: hardset.subset(other, {"a": texts[1:]}, size=2, output=output))
    refused_before(work, lambda: hardset.subset(suite, {"a": texts}, size=2, output=other.path))


def test_the_next_version_does_not_go_to_another_suite(tmp_path, write, refused_before):
    suite, other = make_suite(tmp_path / "v1"), make_suite(tmp_path / "other", ROWS[1:]).path
    arguments = [str(suite.path), str(write("a.txt", SYSTEMS["alpha-mt"])), "--finish", "-o", str(other)]
    refused_before("hardset.grading.grade.grade", lambda: CliRunner().invoke(grade, arguments, catch_exceptions=False))
    refused_before("hardset.review.review.PageServer", lambda: hardset.review_server(suite, output=other))
    refused_before("hardset.review.review.finish", lambda: hardset.finish_review(suite, output=other))
    work = "hardset.exchange.import_references.read_joined"
    refused_before(work, lambda: hardset.import_references(suite, SYSTEMS["alpha-mt"], other))


def test_a_filled_export(tmp_path, write, refused_before, monkeypatch):
    monkeypatch.setattr("hardset.grading.questions.find_renderings", word_after_der)
    grading = hardset.grade(suite := make_suite(tmp_path / "v1"), SYSTEMS)
    for name in ("rows.tsv", "rows.xlsx") * 2:
        grading.export(tmp_path / name)
    for file in (write_tsv(tmp_path / "done.tsv", filled(grading, tmp_path)), write("notes.xlsx", "mine")):
        arguments = [str(suite.path), str(write("a.txt", SYSTEMS["alpha-mt"])), "--export", str(file)]
        refused_before(
            "hardset.grading.grade.grade", lambda own=arguments: CliRunner().invoke(grade, own, catch_exceptions=False)
        )


def test_a_report_that_is_refused_leaves_no_figures(tmp_path, write):
    results = hardset.evaluate(SOURCES, {"a": TARGETS}, references=TARGETS, pair="en-de", metrics="chrf")
    with pytest.raises(HardsetError, match="already exists"):
        hardset.make_report(results, write("paper.tex", "mine"), figures=tmp_path / "figures")
    assert not (tmp_path / "figures").exists()


@pytest.mark.parametrize(
    "call",
    [
        lambda suite, output: hardset.adopt("unread", pair="en-de", output=output),
        lambda suite, output: hardset.subset(suite, "unread", size=1, output=output),
        lambda suite, output: hardset.import_outputs(suite, "unread", output),
        lambda suite, output: hardset.import_references(suite, "unread", output),
        lambda suite, output: hardset.review_server(suite, output=output),
        lambda suite, output: hardset.make_report("unread", output),
    ],
)
def test_a_place_that_cannot_be_written(call, tmp_path, write):
    with pytest.raises(HardsetError, match="is not a folder"):
        call(make_suite(tmp_path / "v1"), write("file", "text") / "output.html")
