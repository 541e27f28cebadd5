"""What is kept for a language serves its regional varieties."""

import pytest

import hardset
from hardset import HardsetError
from hardset.exchange.suites import open_suite
from hardset.lexicon.layout import language_columns
from hardset.lexicon.table import read_lexicon, shipped_table
from hardset.review.review import record_review, review_status
from hardset.systems.prompts import TEMPLATES, Prompt, default_shots
from hardset.text.identification import in_language
from hardset.text.languages import get_language, get_pair
from tests.exchange.parties import suite_of


def test_prompts_name_the_variety_and_shots_serve_it():
    pair = get_pair("en-US-de-CH")
    assert "English (United States) text into German (Switzerland)." in Prompt(pair, TEMPLATES["chat"]).text("Hi.")
    assert default_shots(pair) == default_shots(get_pair("en-de"))
    with pytest.raises(HardsetError, match=r"Russian \(Latin script\). Pass --shots"):
        default_shots(get_pair("en-ru-Latn"))


@pytest.mark.parametrize(
    ("code", "right", "wrong"),
    [
        ("hi-Latn", "Main ghar me hoon, to tum is raste se aao.", "मैं घर में हूँ।"),
        ("sr-Latn", "Brod je u luci, a mi smo na obali.", "Брод је у луци."),
        ("sr-Cyrl", "Брод је у луци.", "Brod je u luci."),
        ("de-CH", "Das Boot ist nicht in dem Hafen.", "They would have been there with their boat."),
    ],
)
def test_text_is_checked_against_the_whole_tag(code, right, wrong):
    assert in_language(get_language(code), right) and not in_language(get_language(code), wrong)


def test_a_suite_keeps_and_takes_references_under_a_matching_pair(tmp_path, write):
    suite = suite_of(tmp_path / "suite", [("word", "The bridge is old.")], "en-pt")
    options = hardset.ImportOptions(pair="en-pt-BR")
    second = hardset.import_references(suite, write("ref.txt", ["A ponte é velha."]), options=options).suite.path
    assert open_suite(second, "en-US-pt-BR")[0].items[0].references == ("A ponte é velha.",)
    assert not open_suite(second, "en-es")[0].items[0].references


def test_a_lexicon_serves_the_varieties_of_its_pair():
    pair = get_pair("de-AT-en-GB")
    assert read_lexicon(shipped_table(pair), pair).about["pair"] == "de-en"
    with pytest.raises(HardsetError, match="a lexicon for de-en"):
        read_lexicon(shipped_table(pair), get_pair("de-AT-nl"))


@pytest.mark.parametrize(
    ("pair", "places"), [("en-US-pt-BR", [1, 3]), ("en-pt-PT", [1, 2]), ("en-et", [1, 4]), ("en-zh", [1, 5])]
)
def test_parallel_columns_are_chosen_by_variety(pair, places):
    assert language_columns(["id", "en", "pt_PT", "pt_BR", "ekk_Latn", "zh-TW"], get_pair(pair), "a.tsv") == places


def test_equal_parallel_columns_are_a_question():
    with pytest.raises(HardsetError, match=r"a\.tsv: .* pt-PT or pt-BR"):
        language_columns(["en", "pt_PT", "pt_BR"], get_pair("en-pt"), "a.tsv")


def test_sentences_are_measured_alike():
    sources = ["The old ferry leaves the bank at dawn, unless the wind is too strong.", "We bought a quoin."]
    variety, general = (hardset.rate(sources, pair) for pair in ("en-US-de-CH", "en-de"))
    assert {"entropy", "grammar", "predicted"} <= variety.scores.keys()
    assert variety.tsv() == general.tsv()


def test_review_decisions_outlast_a_rebuild_with_a_region(tmp_path):
    rows = [("word", "The bridge is old.")]
    first = suite_of(tmp_path / "first", rows, "en-pt")
    record_review(first, {"word-0": "accept"}, reviewer="ana")
    status = review_status(suite_of(tmp_path / "second", rows, "en-pt-BR"), decisions=review_status(first).folder)
    assert status.reviewers == {"ana": 1}
