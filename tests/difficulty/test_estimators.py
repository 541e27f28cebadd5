from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from hardset import HardsetError
from hardset.difficulty.estimators import KINDS, TABLES, open_estimator, shipped_estimator, write_estimator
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


@pytest.mark.parametrize(
    ("code", "easy", "hard"),
    [
        (
            "de",
            "Die Schule wurde im Jahr 1952 von der Stadt gebaut.",
            "Der Büttel prellt den Zecher um dessen Humpen Met.",
        ),
        ("es", "La escuela fue fundada en 1952 por la ciudad.", "El alguacil birla el botijo al gañán del cortijo."),
        ("ru", "Школа была основана в 1952 году в этом городе.", "Пристав умыкнул у бобыля жбан с брагой да зипун."),
        ("ja", "この学校は1952年に東京で設立された。", "岡っ引きは長屋の店子から徳利をくすねた。"),
    ],
)
def test_light_in_further_languages(code, easy, hard):
    ratings = open_estimator("light", get_language(code))([easy, hard])
    assert ratings[0] < 0 < ratings[1]


def test_every_shipped_file_opens_for_its_own_language():
    for kind in KINDS:
        for path in TABLES.glob(f"{kind}-*.npz"):
            language = get_language(path.stem.removeprefix(f"{kind}-"))
            assert shipped_estimator(kind, language) == path
            assert language.base in open_estimator(kind, language).about.languages
    assert shipped_estimator("encoder", get_language("sw")) == TABLES / "encoder.npz"
    assert shipped_estimator("light", get_language("zh-Hant")) == TABLES / "light-zh.npz"


def test_a_familiar_pair_of_words_is_easier_than_the_same_words_in_another_order():
    familiar, strange = open_estimator("light", ENGLISH)(["It won the prime minister", "It won minister prime the"])
    assert familiar + 0.1 < strange


def test_a_sparse_fit_is_the_dense_one_and_leaves_other_weights_alone():
    generator = np.random.default_rng(1)
    features, targets, prior = generator.normal(size=(50, 6)), generator.normal(size=50), np.arange(6.0)
    features[:, [1, 4]] = 0
    fitted = ridge([Examples(sparse.csr_array(features), targets, None)], 3, prior)
    assert fitted == pytest.approx(ridge([Examples(features, targets, None)], 3, prior), abs=1e-2)
    assert fitted[[1, 4]].tolist() == [1, 4]


def test_files(tmp_path):
    light, path = open_estimator("light", ENGLISH), tmp_path / "mine.npz"
    write_estimator(light, path)
    assert open_estimator(str(path), ENGLISH)([HARD]) == light([HARD])
    assert open_estimator("light", get_language("sw")) is None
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
