"""`subset`, on invented items. Only the slow test reads a real encoder."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace
from statistics import fmean

import pytest

import hardset
from hardset import EvaluateOptions, HardsetError
from hardset.records import Check, Item
from hardset.suite.manifest import Manifest
from hardset.suite.storage import derive_suite, newest_descendant, store_suite
from tests.grading.locator import first_words_as_renderings  # noqa: F401
from tests.systems.own_classes import Brevity, Shouting

RIGHT, WRONG, NOVEL = "Bauarbeiter", "Marine", "Tagelöhner"
CHECK = {"de": Check(accept=(RIGHT,), reject=(WRONG,))}
FOCUS = {"spans": [[4, 9]]}


def item(number, category="word", **fields):
    return Item(f"i{number}", f"The navvy dug trench number {number}.", category, **{"length": 6} | fields)


def said(*words):
    return [f"{word} hat den Graben ausgehoben." if word else word for word in words]


def systems_saying(*rows):
    """Each row is an item, with a word for each system."""
    return {f"s{at}": said(*words) for at, words in enumerate(zip(*rows, strict=True))}


def ids(suite, category=None):
    return [item.id for item in suite if category in (None, item.category)]


def kept_by(suite):
    return {name: entry.kept_by for name, entry in suite.manifest.categories.items()}


@pytest.fixture
def stored(tmp_path):
    def stored(items):
        categories = {name: {"items": count} for name, count in Counter(item.category for item in items).items()}
        manifest = Manifest(name="trenches", pair="en-de", categories=categories)
        return store_suite(manifest, items, [], tmp_path / "trenches/v1", tmp_path)[0]

    return stored


@pytest.fixture
def checked(stored):
    suite = stored([item(n, evidence=FOCUS, checks=CHECK, references=(*said(RIGHT),)) for n in range(5)])
    rows = [(RIGHT, RIGHT), (RIGHT, WRONG), (RIGHT, NOVEL), (WRONG, WRONG), (RIGHT, RIGHT)]
    return suite, systems_saying(*rows)


@pytest.mark.parametrize(("size", "places"), [(1, [3]), (2, [1, 3]), (3, [1, 2, 3]), (9, range(5))])
def test_failures_come_first_and_items_stay_whole_and_in_order(checked, tmp_path, size, places):
    suite, systems = checked
    kept = hardset.subset(suite, systems, size=size, output=tmp_path / "hard")
    assert kept.items == [suite.items[place] for place in places]
    assert kept.manifest.parent.content_hash == suite.manifest.content_hash
    assert f"- word: {len(places)} by failed checks" in (kept.path / "README.md").read_text()
    assert hardset.subset(suite.path, systems, size=size, output=kept.path) == kept


def test_a_system_weighs_the_same_however_many_samples_it_has(stored, tmp_path):
    suite = stored([item(n, evidence=FOCUS, checks=CHECK) for n in range(2)])
    systems = {"sampled": [said(WRONG, WRONG, RIGHT), said(RIGHT, RIGHT, RIGHT)], "greedy": said(RIGHT, WRONG)}
    assert ids(hardset.subset(suite, systems, size=1, output=tmp_path / "hard")) == ["i1"]


def test_the_command_takes_an_imported_folder_and_checks_need_no_torch(checked, tmp_path):
    suite, systems = checked
    hardset.import_outputs(suite, systems, tmp_path / "systems")
    program = "import sys; sys.modules.update(torch=None, transformers=None); from hardset.cli.main import main; main()"
    arguments = ["subset", suite.path, "systems", "--size", "2", "-o", "hard"]
    result = subprocess.run([sys.executable, "-c", program, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout == "hard holds 2 items.\n  word: 2 by failed checks\n", result.stderr
    assert [model.name for model in hardset.load_suite(tmp_path / "hard").manifest.selection_models] == ["s0", "s1"]


def test_an_earlier_run_holds_and_evaluate_warns_only_of_the_choosers(checked, tmp_path):
    suite, systems = checked
    run = hardset.translate(suite, backend=Shouting, model="acme/loud-7b", output=tmp_path / "run", n=1)
    kept = hardset.subset(suite, {"first": run, "s1": systems["s1"]}, size=2, output=tmp_path / "hard")
    others = {"s1": said(WRONG, WRONG), "new": said(RIGHT, WRONG)}
    notes = hardset.evaluate(kept, {"renamed": run} | others, metrics="chrf").about.notes
    assert [note.split()[2] for note in notes if "influenced" in note] == ["renamed", "s1"]


def test_files_made_for_the_whole_suite_serve_its_subset(checked, tmp_path, write):
    suite, systems = checked
    hardset.import_outputs(suite, systems, tmp_path / "systems")
    kept = hardset.subset(suite, systems, size=2, output=tmp_path / "hard")
    given = [tmp_path / "systems", write("lines.txt", "\n".join(systems["s0"]) + "\n")]
    scores = hardset.evaluate(kept, given, metrics="pass").scores
    assert {row.system: row.score for row in scores} == {"s0": 50, "s1": 0, "lines": 50}


def test_the_same_items_chosen_by_other_systems_need_their_own_folder(checked, tmp_path):
    suite, systems = checked
    hardset.subset(suite, systems, size=2, output=tmp_path / "hard")
    with pytest.raises(HardsetError, match="chosen by other systems"):
        hardset.subset(suite, {"other": systems["s1"]}, size=2, output=tmp_path / "hard")


def test_a_subset_is_the_first_version_under_its_own_name(checked, tmp_path):
    suite, systems = checked
    second, _ = derive_suite(suite, [replace(item, title="a") for item in suite], [], {}, None)
    kept = hardset.subset(second, systems, size=2, output=tmp_path / "hard")
    assert (kept.name, kept.manifest.version, kept.manifest.parent.version) == ("trenches-subset", "v1", "v2")
    following, _ = derive_suite(kept, [replace(item, title="b") for item in kept], [], {}, None)
    assert (following.path.name, following.manifest.version) == ("hard-v2", "v2")


@pytest.mark.parametrize("size", [2, 5])
def test_a_subset_beside_its_parent_is_a_line_of_its_own(checked, size):
    suite, systems = checked
    kept = hardset.subset(suite, systems, size=size, output=suite.path.with_name("v2"))
    assert (kept.name, newest_descendant(suite, None)) == ("trenches-subset", suite)
    whole, _ = derive_suite(suite, [replace(item, title="a") for item in suite], [], {}, None)
    part, _ = derive_suite(kept, [replace(item, title="b") for item in kept], [], {}, None)
    assert (newest_descendant(suite, None), newest_descendant(kept, None)) == (whole, part)
    delivered = hardset.import_references(suite, [f"Der Arbeiter hob den Graben Nummer {n} aus." for n in range(5)])
    assert [(item.title, len(item.references)) for item in delivered.suite] == [("a", 2)] * 5
    assert newest_descendant(kept, None) == part


@pytest.mark.usefixtures("first_words_as_renderings")
def test_a_partly_graded_category_is_on_one_scale(stored, tmp_path):
    suite = stored([item(n, evidence=FOCUS, checks=CHECK if n < 3 else {}) for n in range(6)])
    graded = [(WRONG, WRONG), (RIGHT, NOVEL), (RIGHT, RIGHT)]
    systems = systems_saying(*graded, (RIGHT, "Volk"), (RIGHT, "Bauarbeitern"), (WRONG, WRONG))
    subsets = [hardset.subset(suite, systems, size=size, output=tmp_path / str(size)) for size in (1, 2, 3, 4)]
    assert list(map(ids, subsets)) == [["i0"], ["i0", "i3"], ["i0", "i1", "i3"], ["i0", "i1", "i3", "i4"]]
    assert kept_by(subsets[2]) == {"word": "2 by failed checks, 1 by disagreement on the focus"}


@pytest.mark.usefixtures("first_words_as_renderings")
def test_checks_serve_only_their_own_language(checked, tmp_path):
    suite, systems = checked
    kept = hardset.subset(suite, systems, size=2, output=tmp_path / "hard", pair="en-nl")
    assert kept.items == suite.items[1:3]


def test_items_without_a_focus_go_by_scores_then_chrf_then_predicted(stored, tmp_path, write):
    suite = stored([item(n, predicted=float(n == 2)) for n in range(4)])
    systems, references = {"a": said(NOVEL, "Volk", RIGHT, "Bauarbeiterin")}, said(*[RIGHT] * 4)
    errors = write("metricx.tsv", ["id\tsystem\tscore", *(f"i{n}\ta\t{9 if n == 3 else 1}" for n in range(4))])
    for name, given, expected in [
        ("the estimator's rating", {}, "i2"),
        ("chrf", {"references": references}, "i1"),
        ("metricx", {"references": references, "scores": errors}, "i3"),
        ("brevity", {"metrics": Brevity}, "i3"),
    ]:
        kept = hardset.subset(suite, systems, size=1, output=tmp_path / name, **given)
        assert (ids(kept), kept_by(kept), kept.items[0].references) == ([expected], {"word": f"1 by {name}"}, ())
    assert ids(hardset.subset(suite, scores=errors, size=1, output=tmp_path / "alone")) == ["i3"]


def test_scales_take_turns_and_chance_is_named(stored, tmp_path, caplog):
    items = [item(n, evidence=FOCUS, checks=CHECK) for n in range(2)] + [item(n, predicted=n) for n in range(2, 6)]
    suite = stored([*items, item(6), *(item(n, "idiom") for n in range(7, 17))])
    systems = {"a": said(RIGHT, WRONG, *[RIGHT] * 15)}
    first, second = (
        hardset.subset(suite, systems, size=3, output=tmp_path / str(seed), options=EvaluateOptions(seed=seed))
        for seed in (1, 2)
    )
    assert ids(first, "word") == ids(second, "word") == ["i1", "i4", "i5"]
    assert ids(first, "idiom") != ids(second, "idiom")
    assert kept_by(first)["idiom"] == "3 at random"
    assert "Items of idiom were drawn at random" in caplog.text


@pytest.mark.parametrize("named", [True, False])
def test_halves_stay_balanced(stored, tmp_path, named):
    halves = [("short", "")] * 4 + [("long", " It rained on and on.")] * 4
    items = [
        replace(item(n, "length", half=half * named, predicted=n), source=item(n).source + tail)
        for n, (half, tail) in enumerate(halves)
    ]
    kept = hardset.subset(stored(items), {"a": said(*[RIGHT] * 8)}, size=4, output=tmp_path / "hard")
    assert ids(kept) == ["i2", "i3", "i6", "i7"]


def test_the_control_follows_the_kept_lengths_and_never_the_outputs(stored, tmp_path):
    hard = [item(n, length=5 + n, predicted=n) for n in range(40)]
    control = [item(40 + n, "control", length=5 + n // 2, evidence=FOCUS, checks=CHECK) for n in range(80)]
    suite, controls = stored(hard + control), []
    for name, words, seed in (("a", [RIGHT, WRONG], 1), ("b", [WRONG, RIGHT], 1), ("c", [WRONG, RIGHT], 2)):
        options = EvaluateOptions(seed=seed)
        kept = hardset.subset(suite, {name: said(*words * 60)}, size=10, output=tmp_path / name, options=options)
        lengths = [item.length for item in kept]
        assert (len(kept), fmean(lengths[10:])) == (20, pytest.approx(fmean(lengths[:10]), abs=1))
        controls.append(ids(kept, "control"))
    assert controls[0] == controls[1] != controls[2]


@pytest.mark.parametrize(("missing", "expected"), [("intersect", "i1"), ("empty", "i0")])
def test_a_gap_is_refused_left_out_or_failed(stored, tmp_path, missing, expected):
    suite, systems = stored([item(n, evidence=FOCUS, checks=CHECK) for n in range(3)]), {"a": said(None, NOVEL, RIGHT)}
    with pytest.raises(HardsetError, match="--missing"):
        hardset.subset(suite, systems, size=1, output=tmp_path / "hard")
    kept = hardset.subset(suite, systems, size=1, output=tmp_path / "hard", options=EvaluateOptions(missing=missing))
    assert ids(kept) == [expected]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "nothing tells which of its items are hard"),
        ({"metrics": "bleu"}, "references"),
        ({"size": 0}, "size"),
        ({"output": None}, "output"),
        ({"suite": 3}, "Suite"),
        ({"systems": ()}, "system"),
    ],
)
def test_a_mistake_is_named(stored, tmp_path, given, message):
    suite = stored([item(0, evidence=FOCUS), item(1)])
    arguments = {"suite": suite, "systems": {"a": said(RIGHT, WRONG)}, "size": 1, "output": tmp_path / "hard"}
    with pytest.raises(HardsetError, match=message):
        hardset.subset(**arguments | given)
    assert not (tmp_path / "hard").exists()


@pytest.mark.slow
@pytest.mark.usefixtures("hub")
def test_the_real_encoder_looks_at_the_focus_and_not_at_the_sentence(stored, tmp_path):
    sources = [("The dog sleeps in the garden.", 7), ("The navvy sleeps in the garden.", 9)]
    suite = stored([replace(item(end), source=text, evidence={"spans": [[4, end]]}) for text, end in sources])
    systems = {
        "a": ["Der Hund schläft im Garten.", "Der Bauarbeiter schläft im Garten."],
        "b": ["Draußen auf der Wiese ruht sich der Hund aus.", "Der Matrose schläft im Garten."],
    }
    kept = hardset.subset(suite, systems, size=1, output=tmp_path / "hard")
    assert (ids(kept), kept.manifest.selection_models[-1].name) == (["i9"], "sentence-transformers/LaBSE")
