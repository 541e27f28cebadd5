import pytest

import hardset
from tests.grading.small_suite import SYSTEMS, make_suite, word_after_der


@pytest.fixture
def stand_in_locator(monkeypatch):
    monkeypatch.setattr("hardset.grading.questions.find_renderings", word_after_der)


@pytest.fixture
def small(tmp_path, stand_in_locator):
    return make_suite(tmp_path / "small" / "v1")


@pytest.fixture
def grading(small):
    return hardset.grade(small, SYSTEMS)
