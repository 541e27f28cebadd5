import pytest
from playwright.sync_api import expect

import hardset
from hardset.suite.storage import store_suite
from tests.grading.small_suite import MARKUP, ROWS, SYSTEMS, exported, filled, make_suite, outcomes
from tests.judging.judges import running_judge
from tests.review.pages import (
    PHONES,
    assert_whole_source_above_the_keys,
    hold_saving,
    press,
    read,
    reload,
    says,
    stop_clock,
    tabs,
    type_text,
)

pytestmark = pytest.mark.slow


@pytest.fixture
def visit(browser):
    with tabs(browser) as open_tab:
        yield lambda grading, reviewer="ana", link="": open_tab(grading.server(reviewer=reviewer, port=0), link)


def shows(page, item, row):
    expect(page.locator(f"#item[data-id='{item}'] li[aria-current='true']")).to_have_attribute("data-row", str(row))


def keys(page, steps):
    for key, item, row in (step.split(":") for step in steps.split()):
        press(page, key)
        shows(page, item, row)


def verdicts(grading, folder):
    return [row["verdict"] for row in exported(grading, folder, reviewer="ana")]


def test_a_grading_by_keyboard(visit, tmp_path, stand_in_locator):
    suite = make_suite(tmp_path / "v1", pitch="Der Teer war sehr klebrig.")
    page = visit(hardset.grade(suite, SYSTEMS))
    replies = []
    page.on("response", lambda response: replies.append(response))
    expect(page.locator("#source mark")).to_have_text("navvy")
    expect(page.locator("#reason")).to_contain_text("a rare word")
    expect(page.locator("#rows .count")).to_have_text(["1 output", "2 outputs"])
    expect(page.locator("#rows mark")).to_have_text(["Erdarbeiter", "Matrose"])
    keys(page, "r:navvy:1 r:terrapin:0 u:navvy:1 w:terrapin:0 w:terrapin:1")
    expect(page.locator("#graded")).to_have_text("4 of 7 renderings graded")
    assert MARKUP in page.text_content("#source")
    assert MARKUP in page.text_content("#rows")
    assert not page.locator("img").count()

    page.keyboard.press("e")
    expect(page.locator("#form")).to_have_value("kleine")
    page.fill("#form", "Schildkröte")
    page.keyboard.press("Enter")
    expect(page.locator("#edit-error")).to_contain_text("is not part of the example")
    box = page.locator("#edit-example mark").bounding_box()
    page.mouse.dblclick(box["x"] + box["width"] + 40, box["y"] + box["height"] / 2)
    expect(page.locator("#form")).to_have_value("Sumpfkriecher")
    keys(page, "Enter:terrapin:2")
    page.keyboard.press("t")
    expect(page.locator("#form")).to_be_focused()
    page.keyboard.type("Sumpfschildkröte")
    page.keyboard.press("Enter")
    expect(page.locator("#rows .count").last).to_have_text("further form")
    keys(page, "s:pitch:1")
    expect(page.locator("#rows .tag").first).to_have_text("right · reference")
    assert not any("-mt" in reply.text() for reply in replies)

    reload(page)
    shows(page, "pitch", 1)
    keys(page, "ArrowLeft:terrapin:0 ArrowDown:terrapin:1 ArrowDown:terrapin:2 w:terrapin:2 n:pitch:1")
    read(page)
    page.locator("#rows li").last.get_by_label("Wrong").click()
    expect(page.locator("#complete")).to_be_visible()
    expect(page.locator("#unsure")).to_be_hidden()
    page.keyboard.press("f")
    expect(page.locator("#summary")).to_contain_text("Undecided outputs: 0 of 9")
    page.keyboard.press("Enter")
    expect(page.locator("#summary")).to_contain_text("hardset evaluate")
    graded = hardset.verify(tmp_path / "v2")
    assert outcomes(graded) == "pff fpf ppf"
    assert graded.items[1].checks["de"].accept == ("Sumpfkriecher", "Sumpfschildkröte")


def test_no_key_decides_what_nobody_read(visit, grading, tmp_path, monkeypatch):
    page = visit(grading, link="#item=terrapin")
    page.locator("footer [data-key='w']").dblclick(delay=100)
    shows(page, "terrapin", 1)
    for _ in range(3):
        read(page)
        page.keyboard.down("w")  # held down
        shows(page, "terrapin", 2)
    page.keyboard.up("w")
    released = hold_saving(monkeypatch)
    stop_clock(page)
    page.keyboard.press("w")
    page.keyboard.press("w")  # while the server is slow
    released.set()
    shows(page, "pitch", 0)
    page.keyboard.press("w")  # the moment that the next item appears
    page.keyboard.press("ArrowDown")
    shows(page, "pitch", 1)
    assert verdicts(grading, tmp_path) == ["", "", "wrong", "wrong", "wrong", "", ""]


def test_a_stale_tab_overwrites_and_undoes_nothing(visit, grading, tmp_path):
    first, second = visit(grading), visit(grading)
    keys(first, "r:navvy:1")
    keys(second, "w:navvy:1")
    expect(second.locator("#done")).to_contain_text("Nothing was saved")
    second.keyboard.press("u")
    expect(second.locator("#error")).to_contain_text("This tab has nothing to undo")
    keys(second, "w:terrapin:0")
    first.keyboard.press("u")
    expect(first.locator("#done")).to_contain_text("Nothing was saved")
    assert verdicts(grading, tmp_path)[:2] == ["right", "wrong"]


def test_a_ruling_settles_a_dispute_and_is_no_vote(visit, grading, tmp_path):
    grading.import_verdicts(filled(grading, tmp_path), reviewer="ana")
    grading.import_verdicts(filled(grading, tmp_path, {"Matrose": "wrong", "Platz": "right"}), reviewer="bo")
    page, before = visit(grading), grading.status().agreements
    keys(page, "d:pitch:1")
    expect(page.locator("#rows .tag").last).to_have_text("ana: wrong, bo: right")
    page.keyboard.press("l")
    page.get_by_label("Only disputes (1)").check()
    page.locator("#entries .entry", has_text="Platz (ana: wrong, bo: right)").click()
    reload(page)
    expect(page.locator("#rows .tag").last).to_have_text("ana: wrong, bo: right")
    press(page, "r")
    expect(page.locator("#done")).to_contain_text("No dispute is open")
    assert (grading.status().disputed, grading.status().agreements) == ([], before)
    assert outcomes(grading.finish()) == "pff fuu ppp"
    keys(page, "u:pitch:1")
    expect(page.locator("#rows .tag").last).to_have_text("ana: wrong, bo: right")


def test_the_end_tells_of_what_is_unsure(visit, grading, tmp_path):
    grading.import_verdicts(
        [row | {"verdict": row["verdict"] or "unsure"} for row in filled(grading, tmp_path)], reviewer="ana"
    )
    expect(visit(grading).locator("#complete")).to_contain_text("You were unsure of 2 renderings")


def test_the_list_finds_an_item_and_a_phone_shows_it(visit, grading):
    page = visit(grading)
    page.set_viewport_size({"width": 390, "height": 700})
    page.keyboard.press("l")
    expect(page.locator("#found")).to_have_text("3 items")
    page.keyboard.type("open wasser")
    expect(page.locator("#entries b")).to_have_text(["terrapin"])
    keys(page, "Enter:terrapin:0")
    read(page)
    assert page.url.endswith("#item=terrapin")
    for part in ("#source", "#rows li[aria-current='true']", "footer"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_narrow_window_shows_the_whole_source_and_the_categorys_meaning(visit, tmp_path, stand_in_locator):
    rows = [("navvy", "The navvy dug a trench" + ", and then one more" * 12 + ".", "word"), *ROWS[1:]]
    adopted = make_suite(tmp_path / "adopted", rows)
    manifest = adopted.manifest.changed(recipe={"name": "default"})
    page = visit(hardset.grade(store_suite(manifest, adopted.items, [], None, tmp_path / "mined")[0], SYSTEMS))
    expect(page.locator("#meaning")).to_contain_text("An item of “word”")
    for width, height in PHONES:
        page.set_viewport_size({"width": width, "height": height})
        assert_whole_source_above_the_keys(page)
        expect(page.locator("#source")).to_be_in_viewport(ratio=0.99)


def test_a_comment_stays_text_and_its_undo_outlives_a_reload(visit, grading):
    page = visit(grading)
    keys(page, "r:navvy:1")
    type_text(page, "m", MARKUP)
    expect(page.locator("#comments p")).to_have_text(f"ana: {MARKUP}")
    assert not page.locator("img").count()
    assert grading.status().remarks() == [f"Comment on navvy (ana): {MARKUP}"]
    reload(page)
    shows(page, "navvy", 1)
    press(page, "u")
    says(page, "Undone: your comment")
    keys(page, "u:navvy:0")


def test_an_import_brings_a_dispute_to_an_open_page(visit, grading, tmp_path, caplog):
    grading.import_verdicts([row | {"verdict": "right"} for row in exported(grading, tmp_path)], reviewer="ana")
    page = visit(grading)
    grading.import_verdicts([{"id": "pitch", "rendering": "Platz", "verdict": "wrong"}], reviewer="bo")
    assert "'wrong' has no effect, since the votes are ana: right, bo: wrong" in caplog.text
    page.clock.fast_forward(2000)
    page.locator("#disputes .entry", has_text="Platz (ana: right, bo: wrong)").click()
    shows(page, "pitch", 1)


def test_the_audit_hides_the_models_verdicts_and_counts_the_agreement(visit, grading, monkeypatch):
    monkeypatch.setattr("hardset.grading.labels.AUDIT_SIZE", 3)
    expect(visit(grading, "bo").locator("[data-key='a']")).to_be_hidden()
    with running_judge(lambda *_: {"verdict": "right"}) as (url, _):
        grading.judge("<b>critic", url=url)
    page = visit(grading)
    page.keyboard.press("l")
    expect(page.locator("#entries [data-verdict='']")).to_have_count(3)
    page.keyboard.press("Escape")
    page.keyboard.press("a")
    for done, key in enumerate("rwr"):
        expect(page.locator("#audit")).to_have_text(f"Audit of the model: {done} of 3")
        expect(page.locator("li[aria-current='true'] .tag")).to_have_text("audit")
        press(page, key)
    expect(page.locator("#done")).to_contain_text("Your audit is complete.")
    page.evaluate("location.hash = 'item=terrapin'")
    expect(page.locator("#rows .tag", has_text="right · model:<b>critic").first).to_be_visible()
    page.keyboard.press("f")
    expect(page.locator("#summary")).to_contain_text("4 of 7 verdicts are model-labelled, by <b>critic")
    expect(page.locator("#summary")).to_contain_text("graders agreed with 2 of 3")
