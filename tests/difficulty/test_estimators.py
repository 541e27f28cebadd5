from dataclasses import replace

import numpy as np
import pytest

from hardset import HardsetError
from hardset.difficulty.estimators import open_estimator, write_estimator
from hardset.difficulty.fitting import Examples, ridge
from hardset.difficulty.light import WORD_BUCKETS, LightFeatures, word_buckets
from hardset.difficulty.word_batch import WordBatch
from hardset.text.languages import get_language

ENGLISH = get_language("en")
EASY, HARD = "The university was founded in 1952 by the city.", "Her gambit backfires, and the bailiff flees the moor."


def test_the_matrix_and_the_quick_path_agree():
    light = LightFeatures(ENGLISH, 1000)
    texts, weights = [EASY, "", HARD, "One"], np.random.default_rng(1).normal(size=WORD_BUCKETS + 1000)
    assert light.features(texts) @ weights == pytest.approx(light.ratings(WordBatch(ENGLISH, texts), weights))


def test_stored_weights_keep_their_meaning():
    """Any change here would silently spoil every light estimator that users have stored."""
    assert word_buckets(ENGLISH, ["Gambit"]).tolist() == [[41884, 219678, 220496, 443758, 471356, 169905]]
    assert (LightFeatures(ENGLISH, WORD_BUCKETS).features(["Her gambit"]).indices % WORD_BUCKETS).sum() == 3776684


def test_ridge_solves_the_normal_equations_and_learns_nothing_from_length():
    generator = np.random.default_rng(1)
    features, lengths = generator.normal(size=(200, 4)), generator.integers(3, 60, 200).astype(float)
    targets, prior = features @ [1, 0, -1, 2] + generator.normal(size=200), np.full(4, 0.5)
    exact = prior + np.linalg.solve(features.T @ features + 30 * np.eye(4), features.T @ (targets - features @ prior))
    assert ridge([Examples(features, targets, None)], 30, prior) == pytest.approx(exact, abs=1e-3)
    features[:, 1] = np.log1p(lengths)
    assert ridge([Examples(features, targets + 5 * features[:, 1], lengths)], 1)[1] == pytest.approx(0, abs=1e-2)


@pytest.mark.parametrize(
    ("code", "easy", "hard"),
    [("en", EASY, HARD), ("zh", "这所大学成立于1952年，位于北京。", "他卖官鬻爵，又纵容家奴强占民田。")],
)
@pytest.mark.parametrize("kind", ["light", pytest.param("encoder", marks=pytest.mark.slow)])
def test_the_shipped_estimators(request, kind, code, easy, hard):
    if kind == "encoder":
        request.getfixturevalue("hub")
    estimator = open_estimator(kind, get_language(code))
    ratings = estimator([easy, hard, hard * 60, ""])
    assert ratings[0] + 0.3 < ratings[1] < ratings[2]
    assert estimator([hard]) == pytest.approx(ratings[1], abs=2e-4)
    assert estimator([]).shape == (0,)


def test_files(tmp_path):
    light, path = open_estimator("light", ENGLISH), tmp_path / "mine.npz"
    write_estimator(light, path)
    assert open_estimator(str(path), ENGLISH)([HARD]) == light([HARD])
    assert open_estimator("light", get_language("de")) is None
    with pytest.raises(HardsetError, match="rates en, not zh"):
        open_estimator(str(path), get_language("zh"))
    for broken in (
        replace(light, weights=light.weights[:9]),
        replace(light, about=light.about.model_copy(update={"intercept": float("nan")})),
    ):
        write_estimator(broken, path)
        with pytest.raises(HardsetError, match="not a readable estimator"):
            open_estimator(str(path), ENGLISH)
    np.savez(path, about=np.array({"pickled": 1}), weights=light.weights)
    with pytest.raises(HardsetError, match="not a readable estimator"):
        open_estimator(str(path), ENGLISH)
    write_estimator(replace(light, about=light.about.model_copy(update={"format_version": 9})), path)
    with pytest.raises(HardsetError, match="format 9 is newer"):
        open_estimator(str(path), ENGLISH)
