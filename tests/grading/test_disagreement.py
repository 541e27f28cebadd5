import pytest

from hardset.grading.disagreement import disagreement, focus_disagreement
from hardset.records import Item
from hardset.text.languages import get_language, get_pair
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


def test_equal_outputs_agree_unless_they_are_empty():
    items = [Item("1", "A dog.", "word", evidence={"spans": [[2, 5]]})] * 2
    assert focus_disagreement(items, [["Ein Hund."] * 2, [""] * 2], get_pair("en-de"), cache=False).tolist() == [0, 1]
