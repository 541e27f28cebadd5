import json
from dataclasses import replace
from pathlib import Path

import pytest

from hardset import HardsetError
from hardset.records import Check, Item
from hardset.suite.storage import derive_suite, item_of, read_suite
from hardset.text.languages import get_language

FROZEN = Path(__file__).parents[1] / "frozen" / "suite-first"


def test_checks_are_stored_whole_and_only_where_there_are_any(tmp_path):
    suite = read_suite(FROZEN)
    check = Check(("Ufer",), ("Bank",), {"Ufer": "reference"}, ("am ufer",), {"Bank": 1}, ("die bank",), {"0a": False})
    checks = {"de": replace(check, located={"0b": ("ufer", 4)}), "fr": Check(("rive",))}
    items = [replace(suite.items[0], checks=checks), *suite.items[1:]]
    stored, _ = derive_suite(suite, items, suite.spares, {"kind": "grade", "summary": "Graded."}, tmp_path / "v2")
    assert stored.items == items
    first, second, _ = map(json.loads, (tmp_path / "v2" / "items.jsonl").read_bytes().splitlines())
    assert first["checks"]["fr"] == {"accept": ["rive"]}
    assert "checks" not in second


@pytest.mark.parametrize("checks", [["Ufer"], {"de": {"accept": "Ufer"}}, {"de": {"reject": [1]}}])
def test_malformed_checks_are_refused(checks):
    with pytest.raises(HardsetError, match="line 3: `checks` must"):
        item_of({"id": "1", "source": "A bank.", "category": "word", "checks": checks}, "line 3")


def test_a_check_serves_the_varieties_that_match_its_language():
    item = Item("1", "A bus.", "word", checks={"pt-BR": Check(("ônibus",)), "zh": Check(("公交车",))})
    assert item.check_for(get_language("pt")) == item.checks["pt-BR"]
    assert [item.check_for(get_language(code)) for code in ("pt-PT", "zh-Hant", "de")] == [None] * 3
