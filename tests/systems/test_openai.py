import subprocess
import sys
import time
from pathlib import Path

import pytest

import hardset
from hardset import HardsetError, TranslateOptions
from hardset.storage.reading import iter_records
from tests.systems.servers import choices, one_choice, running_mock

SOURCES = ["The ferry leaves at dawn.", "We bought bread at the market."]


@pytest.fixture
def translate(write, tmp_path):
    def translate(url, n=3, sources=SOURCES, **options):
        where = {"backend": "openai", "model": "m", "url": url, "output": tmp_path / "run"}
        hardset.translate(
            write("s.txt", sources), pair="en-de", n=n, options=TranslateOptions(concurrency=1, **options), **where
        )
        return [row for _, row in iter_records(tmp_path / "run/samples.jsonl")]

    return translate


@pytest.mark.slow
def test_a_server_that_ignores_n_limits_the_rate_and_drops_connections(translate):
    def flaky(body, number):
        return {2: (429, {"error": "slow down"}), 4: None, 5: choices(None)}.get(number, one_choice(body, number))

    with running_mock(flaky) as (url, seen):
        rows = translate(url)
    assert len({row["text"] for row in rows}) == len(rows) == 6
    assert [(body.get("n", 1), body["seed"] - seen[0]["seed"]) for body in seen[:6]] == [
        (3, 0),
        (2, 1),
        (2, 1),
        (1, 2),
        (1, 2),
        (1, 2),
    ]
    assert seen[2]["time"] - seen[1]["time"] >= 1


def test_every_setting_is_sent_and_the_limit_follows_the_source(translate):
    with running_mock() as (url, seen):
        translate(url, 1, ["It is short.", "the word " * 95], thinking=False)
    sent = {
        name: seen[0][name]
        for name in ("temperature", "top_p", "top_k", "min_p", "frequency_penalty", "chat_template_kwargs")
    }
    assert list(sent.values()) == [0.5, 1, -1, 0, 0, {"enable_thinking": False}]
    assert seen[0]["max_tokens"] < 100 < 800 < seen[1]["max_tokens"]


def test_only_a_setting_that_changes_nothing_is_given_up(translate):
    def strict(body, number):
        if "max_tokens" in body:
            return 400, {"error": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."}
        unknown = next((name for name in ("min_p", "top_k") if name in body), None)
        return (400, {"error": f"Unknown parameter: '{unknown}'"}) if unknown else one_choice(body, number)

    with running_mock(strict) as (url, seen):
        with pytest.raises(HardsetError, match="top_k"):
            translate(url, top_k=5)
        assert len(translate(url)) == 6
    assert "max_completion_tokens" in seen[-1]


def test_null_is_empty_only_at_the_token_limit(translate, tmp_path):
    def nulls(body, number):
        return choices(None, finish="length" if "ferry" in str(body) else "content_filter")

    with running_mock(nulls) as (url, _), pytest.raises(HardsetError, match="3 of 6 samples failed"):
        translate(url)
    with pytest.raises(HardsetError, match="run lacks outputs for 1 of 2"):
        hardset.evaluate(tmp_path / "s.txt", tmp_path / "run")
    with running_mock() as (url, seen):
        rows = translate(url)
    assert (len(seen), rows[0]) == (
        3,
        {"id": "1", "sample": 0, "text": "", "raw": None, "flags": ["truncated", "empty"]},
    )
    found = hardset.evaluate(tmp_path / "s.txt", tmp_path / "run")
    assert (found.about["pair"], found.flags) == (
        "en-de",
        [("run", "all", "empty", 0.5), ("run", "all", "truncated", 0.5)],
    )


def test_a_run_does_not_join_to_other_sources(translate, write, tmp_path):
    with running_mock() as (url, _):
        translate(url)
    with pytest.raises(HardsetError, match="other sources"):
        hardset.evaluate(write("other.txt", SOURCES[::-1]), tmp_path / "run")


def test_the_key_is_sent_and_never_written(translate, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-secret")

    def refusing(body, number):
        return one_choice(body, number) if number == 1 else (401, {"error": "bad key sk-test-secret"})

    with running_mock(refusing) as (url, seen), pytest.raises(HardsetError, match="refuses the key") as error:
        translate(url, api_key_env="OPENAI_API_KEY")
    assert seen[0]["headers"]["Authorization"] == "Bearer sk-test-secret"
    assert "secret" not in str(error.value) + "".join(path.read_text() for path in (tmp_path / "run").iterdir())


def test_a_server_that_refuses_any_n_is_asked_for_one_sample_at_a_time(translate):
    def newer(body, number):
        return (400, {"error": "Unsupported parameter: 'n'."}) if "n" in body else one_choice(body, number)

    with running_mock(newer) as (url, _):
        assert len({row["text"] for row in translate(url)}) == 6


@pytest.mark.parametrize(
    "answer",
    [choices("Die Fähre", finish=reason) for reason in ("content_filter", "abort")] + [(200, {"choices": [1]})],
)
def test_a_sample_that_the_server_cut_off_is_missing_not_a_translation(translate, answer):
    with running_mock(lambda *_: answer) as (url, _), pytest.raises(HardsetError, match="2 of 2 samples failed"):
        translate(url, 1)


@pytest.mark.parametrize(
    ("message", "raw"),
    [({"content": None, "refusal": "I cannot help."}, "I cannot help."), ({"content": "Gut \ud83d"}, "Gut \ufffd")],
)
def test_a_refusal_or_half_an_emoji_is_the_answer(translate, message, raw):
    with running_mock(lambda *_: (200, {"choices": [{"message": message, "finish_reason": "stop"}]})) as (url, _):
        assert translate(url, 1)[0]["raw"] == raw


def test_a_book_on_one_line_is_refused_before_any_request(translate):
    with running_mock() as (url, seen), pytest.raises(HardsetError, match="item 2: longer than 100,000"):
        translate(url, sources=[SOURCES[0], "the word " * 20_000])
    assert not seen


@pytest.mark.slow
def test_a_killed_run_resumes_with_nothing_lost_or_repeated(translate, write, tmp_path):
    def stalling(body, number):
        time.sleep(5 * (number > 4))
        return one_choice(body, number)

    samples = tmp_path / "run/samples.jsonl"
    with running_mock(stalling) as (url, _):
        command = [
            Path(sys.executable).with_name("hardset"),
            "translate",
            write("s.txt", SOURCES),
            "--pair",
            "en-de",
            "-n",
            "3",
        ]
        command += ["--backend", "openai", "--model", "m", "--url", url, "--concurrency", "1", "-o", samples.parent]
        process = subprocess.Popen(command)
        try:
            for _ in range(300):
                if samples.exists() and samples.read_text().count("\n") == 4:
                    break
                time.sleep(0.05)
            with pytest.raises(HardsetError, match="another hardset is writing"):
                translate(url)
        finally:
            process.kill()
            process.wait()
    with samples.open("a") as stream:
        stream.write('{"id": "2", "sam')
    with running_mock() as (url, seen):
        rows = translate(url)
    assert (len(seen), len(rows), len({row["text"] for row in rows})) == (2, 6, 6)
