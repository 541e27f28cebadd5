"""`rate`, `validate` and `build` take objects wherever they take paths."""

import pandas as pd
import pytest

import hardset
from hardset import BuildOptions, HardsetError, RateOptions, ValidateOptions
from hardset.lexicon.making import shipped_lexicon
from hardset.text.languages import get_pair

TEXTS = [f"The {'obsequious' if place % 2 else 'old'} man sold {place} boats." for place in range(60)]
WORD = RateOptions(dimensions=["word"])


def test_ratings_have_a_length_rows_a_frame_and_a_short_repr():
    ratings = hardset.rate(pd.DataFrame({"source": TEXTS}), "en-zh", options=WORD)
    assert (len(ratings), repr(ratings)) == (60, "<Ratings of 60 sources: length, word, predicted>")
    assert list(ratings) == list(hardset.rate(TEXTS, "en-zh", options=WORD))
    assert ratings.to_frame()["word"].tolist() == [row["word"] for row in ratings] == ratings.scores["word"].tolist()


def test_what_one_call_returns_serves_the_next(articles, tmp_path):
    scores = [-(place % 2) - place / 100 for place in range(60)]
    options = ValidateOptions(dimensions=(), refit=tmp_path / "mine.npz")
    found = hardset.validate(pd.DataFrame({"source": TEXTS, "score": scores}), "en-zh", options=options)
    table = pd.DataFrame({"system": "a", "segment": range(60), "score": scores})
    listed = hardset.validate(TEXTS, "en-zh", options=ValidateOptions(dimensions=(), scores=table))
    assert listed.measures["light"].drop == found.measures["light"].drop

    def built(name, **given):
        recipe, options = {"strata": 2, "grammar": {"enabled": False}}, BuildOptions(workers=1, **given)
        return hardset.build(recipe, corpus=articles, size=4, output=tmp_path / name, options=options)

    suite = built("objects", estimator=found.estimator, lexicon=shipped_lexicon(get_pair("en-zh")))
    assert suite.items == built("paths", estimator=options.refit).items
    ratings = hardset.rate(suite, "en-zh", estimator=found.estimator, options=WORD)
    assert ratings.scores["predicted"] == pytest.approx([item.predicted for item in suite.items], abs=1e-3)
    with pytest.raises(HardsetError, match="a lexicon for de-en, not en-zh"):
        built("wrong", lexicon=shipped_lexicon(get_pair("de-en")))


@pytest.mark.parametrize(
    "call",
    [
        lambda: hardset.rate(3, "en-zh"),
        lambda: hardset.rate([3], "en-zh"),
        lambda: hardset.rate(TEXTS, 3),
        lambda: hardset.rate(TEXTS, "en-zh", 3),
        lambda: hardset.rate(TEXTS, "en-zh", estimator=3),
        lambda: hardset.rate(TEXTS, "en-zh", options={}),
        lambda: hardset.validate(None, "en-zh"),
        lambda: hardset.validate(TEXTS, "en-zh"),
        lambda: hardset.build(corpus=3),
        lambda: hardset.build(options=WORD),
        lambda: BuildOptions(lexicon=3),
    ],
)
def test_a_wrong_type_is_explained(call):
    with pytest.raises(HardsetError):
        call()
