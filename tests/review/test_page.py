import signal
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from hardset import verify
from tests.review.conftest import MARKUP, ids

pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)


@pytest.fixture
def serve(suite):
    started = []

    def serve(port=0):
        command = [Path(sys.executable).with_name("hardset"), "review", suite, "--port", str(port)]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return started[-1], started[-1].stdout.readline().split()[-1]

    yield serve
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    page.close()
    assert not faults


def shows(page, item):
    expect(page.locator("#item")).to_have_attribute("data-id", item)


def review(page, steps):
    for key, item in (step.split(":") for step in steps.split()):
        page.keyboard.press(key)
        shows(page, item)


def test_a_review_by_keyboard_outlives_its_server(page, serve, suite):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    server, url = serve()
    page.goto(url)
    shows(page, "w1")
    expect(page.locator("#source mark")).to_have_text("quoin")
    expect(page.locator("dd")).to_have_text(["Before.", "After."])
    expect(page.locator("#article")).to_have_attribute("href", "https://w.invalid/?oldid=7")
    review(page, "1:w4 a:w2 s:s1 a:l1 3:l2 u:l1 A:e1")

    assert page.locator("#source").text_content() == MARKUP
    expect(page.locator("#source *")).to_have_text(["bank"])
    expect(page.locator("#article")).to_have_text("<b>Bank</b>")
    assert page.locator("#article").get_attribute("href") is None
    review(page, "w:e4 a:e5")
    counters = page.locator("#counts").text_content()
    expect(page.locator("#counts b")).to_have_text(["1 / 2", "1 / 1", "1 / 1", "1 / 2", "0 / 1"])

    server.kill()
    server.wait()
    page.keyboard.press("2")
    expect(page.locator("#error")).to_contain_text("The server is gone")
    serve(port=url.rstrip("/").rpartition(":")[2])
    expect(page.locator("#error")).to_be_hidden()
    page.reload()
    shows(page, "e5")
    assert page.locator("#counts").text_content() == counters

    review(page, "u:e4 a:e5 ArrowLeft:e4 ArrowLeft:e1 ArrowRight:e4 ArrowRight:e5 c:c1 6:c1 4:c2 a:e5 a:w2")
    page.keyboard.press("a")
    expect(page.locator("#complete")).to_be_visible()
    page.keyboard.press("f")
    expect(page.locator("#summary")).to_contain_text("Of 7 places: 7 accepted, 0 undecided")
    page.keyboard.press("Enter")
    expect(page.locator("#summary")).to_contain_text("Wrote")
    assert ids(verify(suite.with_name("v2")).items) == "w4 w2 s1 l1 e4 e5 c2"
    assert all(request.startswith(url) for request in requests)


def test_a_double_click_or_a_held_enter_decides_once(page, serve, folder):
    page.goto(serve()[1])
    shows(page, "w1")
    page.locator("[data-key='a']").dblclick(delay=100)
    page.locator("[data-key='a']").focus()
    for _ in range(3):
        page.keyboard.down("Enter")
        page.wait_for_timeout(100)
    page.keyboard.up("Enter")
    review(page, "c:l1")
    assert [len(path.read_text().splitlines()) for path in folder.glob("*.jsonl")] == [2]


def test_no_key_decides_an_item_that_nobody_saw(page, serve):
    server, url = serve()
    page.goto(url)
    shows(page, "w1")
    for _ in range(4):
        page.keyboard.down("a")  # held down
    page.keyboard.up("a")
    shows(page, "w2")
    page.keyboard.press("Control+a")

    server.send_signal(signal.SIGSTOP)
    page.keyboard.press("a")
    page.wait_for_timeout(600)
    page.keyboard.press("a")  # again, since nothing happened
    server.send_signal(signal.SIGCONT)
    shows(page, "s1")
    page.dispatch_event("body", "keydown", {"key": "Process", "code": "KeyS"})  # through an input method
    shows(page, "l1")
    expect(page.locator("#counts b")).to_have_text(["2 / 2", "0 / 1", "0 / 1", "0 / 2", "0 / 1"])
