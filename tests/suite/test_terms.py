"""What a suite says of its licence, and of how it differs from another."""

from dataclasses import replace
from pathlib import Path

import pytest

import hardset
from hardset import BuildOptions, HardsetError
from hardset.suite.card import licence_id, licence_text, render_card

STORED = Path(__file__).parents[1] / "frozen/suite-first"
WIKIPEDIA = "https://en.wikipedia.org/w/index.php?oldid=7"


def from_urls(*urls, **about):
    suite = hardset.load_suite(STORED)
    return suite.manifest.changed(**about), [
        replace(item, url=url) for item, url in zip(suite.items, urls, strict=True)
    ]


@pytest.mark.parametrize(
    "url",
    ["", "https://wiki.example/w/", "https://wikipedia.org.example/", "https://notwikipedia.org/", f"x?{WIKIPEDIA}"],
)
def test_only_wikipedia_s_address_earns_its_licence(url):
    assert "BY-SA" not in render_card(*from_urls(url, url, url))
    assert licence_id(*from_urls(url, url, url)) == "other"


def test_a_mixed_suite_says_which_terms_hold_for_what():
    whole, mixed = from_urls(*[WIKIPEDIA] * 3), from_urls(WIKIPEDIA, WIKIPEDIA, "", licence="Internal.")
    assert (licence_id(*whole), licence_id(*mixed)) == ("cc-by-sa-4.0", "other")
    assert licence_text(*whole).startswith("The sentences are from Wikipedia.")
    assert licence_text(*mixed).startswith("Of the 3 sentences, 2 are from Wikipedia.")
    assert licence_text(*mixed).endswith("The others have these terms: Internal.")


@pytest.mark.slow
def test_a_private_wiki_gets_the_licence_that_was_given(articles, write, tmp_path):
    dump = write("wiki.xml", articles.read_bytes().replace(b"en.wikipedia.org", b"wiki.example"))
    recipe = write("quick.toml", ["strata = 1", "[grammar]", "enabled = false"])

    def card(name, licence):
        options = BuildOptions(workers=1, licence=licence)
        suite = hardset.build(recipe, corpus=dump, size=2, output=tmp_path / name, options=options)
        return (suite.path / "README.md").read_text()

    assert "BY-SA" not in card("plain", "")
    with pytest.raises(HardsetError, match="under other terms"):
        card("plain", "Internal use only.")
    assert "Internal use only." in card("stated", "Internal use only.")
    assert hardset.diff(tmp_path / "plain", tmp_path / "stated").settings == {"licence": (None, "Internal use only.")}


def test_diff_shows_every_recorded_setting_and_model():
    def chosen_by(name, **about):
        suite = hardset.load_suite(STORED)
        models = [{"role": "estimator", "name": name, "revision": "1"}]
        return replace(suite, manifest=suite.manifest.changed(selection_models=models, **about))

    assert hardset.diff(chosen_by("light"), chosen_by("mine.npz", length_unit="characters", version="v2")).settings == {
        "selection_models.estimator": ("light 1", "mine.npz 1"),
        "length_unit": ("words", "characters"),
    }
