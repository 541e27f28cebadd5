import re

from hardset.grading.alignment import WeighedWord
from hardset.grading.boundaries import settle_spans
from hardset.text.languages import get_language


def settled(*outputs):
    """Each output is given as its text and the weights of its words; any other word weighs little."""
    weighed = {
        text: [
            WeighedWord(*word.span(), weights.get(word[0], -9), word[0] in ("the", "not", "-"))
            for word in re.finditer(r"\w+|-", text)
        ]
        for text, weights in outputs
    }
    spans = settle_spans(weighed, get_language("en"))
    return [text[slice(*spans[text])] if text in spans else None for text, _ in outputs]


def test_articles_are_trimmed_and_a_negation_is_kept():
    assert settled(("by the tide", {"the": 0.5, "tide": 5})) == ["tide"]
    assert settled(("was not helpful", {"not": 3, "helpful": 9})) == ["not helpful"]


def test_outputs_agree_on_a_doubtful_boundary():
    clear, doubtful = ("a boy band", {"boy": 4, "band": 5}), ("his boy band", {"boy": -1, "band": 5})
    assert settled(doubtful) == ["band"]
    assert settled(clear, doubtful) == ["boy band"] * 2


def test_a_majority_does_not_cut_a_word_that_belongs_to_the_focus():
    many = [(f"{number} name", {"name": 6}) for number in range(9)]
    assert settled(*many, ("its scientific name", {"scientific": 1, "name": 6}))[-2:] == ["name", "scientific name"]


def test_a_weak_location_holds_only_if_another_output_confirms_it():
    weak = ("they mock it", {"mock": -3})
    assert settled(weak) == [None]
    assert settled(weak, ("we mock it", {"mock": 4}), ("we do it", {})) == ["mock", "mock", None]


def test_compounds_stay_whole_and_a_rendering_in_pieces_has_no_span():
    assert settled(("his co-star left", {"co": 3})) == ["co-star"]
    assert settled(("gave his plan up", {"gave": 7, "up": 3})) == [None]
