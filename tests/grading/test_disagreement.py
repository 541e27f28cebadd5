import pytest

from hardset.grading.disagreement import disagreement
from hardset.text.languages import get_language
from tests.grading.locator import renderings_of


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Hund", "Hund", "Hund"], 0),
        (["Hund", "Kater"], 1),
        (["Hund", "hunde"], 1 - 2 * 7 / (7 + 9)),
        (["Hund", "Hund", "Hund", "Kater"], 3 / 6),
        (["Hund", "[Hund]"], 1),
        (["[Er ruht.]", "[Er ruht!]"], 1),
        (["[Er ruht.]", "[Er ruht.]"], 0),
        (["", ""], 1),
    ],
)
def test_disagreement_is_the_mean_distance_of_two_outputs(texts, expected):
    assert disagreement(renderings_of(*texts), get_language("de")) == pytest.approx(expected)
