"""Keys and local paths go only where their owner meant them to go."""

import json

import pytest

import hardset
from hardset import HardsetError, TranslateOptions
from hardset.building.panel import Panel
from hardset.compute.models import public_name
from hardset.suite.recipe import PanelRules
from hardset.systems.openai_access import access_to
from hardset.text.languages import get_pair
from tests.systems.servers import running_mock

SOURCES = ["The ferry leaves at dawn.", "We bought bread at the market."]
ACCOUNT = {
    "OPENAI_API_KEY": "secret-key",
    "OPENAI_ADMIN_KEY": "secret-admin",
    "OPENAI_ORG_ID": "secret-organisation",
    "OPENAI_PROJECT_ID": "secret-project",
    "OPENAI_CUSTOM_HEADERS": "X-Gateway: secret-gateway\nauthorization: Bearer secret-custom",
}


@pytest.fixture(autouse=True)
def account(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    for name, value in {**ACCOUNT, "OTHER_KEY": "other"}.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def translate(write, tmp_path):
    def translate(url, model="m", n=1, **options):
        where = {"backend": "openai", "model": model, "url": url, "output": tmp_path / "run"}
        return hardset.translate(
            write("s.txt", SOURCES), pair="en-de", n=n, options=TranslateOptions(**options), **where
        )

    return translate


@pytest.mark.parametrize(("variable", "sent"), [(None, "none"), ("OTHER_KEY", "other")])
def test_another_server_gets_nothing_of_the_openai_account(translate, variable, sent):
    with running_mock() as (url, seen):
        translate(url, api_key_env=variable)
    assert "secret" not in str(seen[0]["headers"])
    assert seen[0]["headers"].get_all("Authorization") == [f"Bearer {sent}"]


def test_the_command_line_names_no_key_by_default(run, write):
    with running_mock(lambda *_: (401, {"error": "no key"})) as (url, seen):
        arguments = ["--pair", "en-de", "--backend", "openai", "--model", "m", "--url", url, "-o", "run"]
        done = run("translate", write("s.txt", SOURCES), *arguments)
    assert "secret" not in str(seen[0]["headers"])
    assert "OPENAI_BASE_URL" in done.stderr and "--api-key-env" in done.stderr


def test_the_server_at_the_base_url_gets_the_account(translate, monkeypatch):
    monkeypatch.delenv("OPENAI_CUSTOM_HEADERS")
    with running_mock() as (url, seen):
        monkeypatch.setenv("OPENAI_BASE_URL", url.removesuffix("v1"))
        translate(url)
    headers = seen[0]["headers"]
    assert (headers["Authorization"], headers["OpenAI-Project"]) == ("Bearer secret-key", "secret-project")


@pytest.mark.parametrize(
    ("url", "trusted"),
    [
        ("https://api.openai.com/v1", True),
        ("https://EU.api.openai.com:443/v1", True),
        ("https://gateway.example:443/other/v1", True),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com:8443/v1", False),
        ("https://api.openai.com.example/v1", False),
        ("https://myapi.openai.com/v1", False),
        ("https://api.openai.com@other.example/v1", False),
        ("http://gateway.example/v1", False),
        ("https://gateway.example:8000/v1", False),
    ],
)
def test_the_whole_origin_decides(url, trusted, monkeypatch):
    """Only the address is read: no client is made."""
    monkeypatch.setenv("OPENAI_BASE_URL", "https://gateway.example/v1")
    assert access_to(url, None).key == ("secret-key" if trusted else "")


@pytest.mark.parametrize(
    "url",
    [
        "http://me:secret@localhost:8o00/v1",
        "http://localhost:80000/v1",
        "http://localhost:-1/v1",
        "http://localhost:8000v1",
        "localhost:8000/v1",
        "http:///v1",
        "http://[::1/v1",
        "http://local..host/v1",
        "http://local host/v1",
        "http://localhost/caf\udce9",
    ],
)
def test_a_malformed_address_is_named(url):
    with pytest.raises(HardsetError, match="no valid address") as error:
        access_to(url, None)
    assert "secret" not in str(error.value)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Qwen/Qwen3-8B", "Qwen/Qwen3-8B"),
        ("llama3.1:8b", "llama3.1:8b"),
        ("/home/ana/acme/step-900/", "step-900"),
        ("./step-900", "step-900"),
        ("../step-900", "step-900"),
        ("~/step-900", "step-900"),
        ("clients/acme/step-900", "step-900"),
        ("acme/model.gguf", "model.gguf"),
        (r"C:\Users\ana\model", "model"),
    ],
)
def test_a_path_is_shown_by_its_last_part(name, shown):
    assert public_name(name) == shown


@pytest.mark.parametrize("stored_whole", [False, True])
def test_a_served_path_is_sent_but_not_stored_and_still_binds_the_run(translate, tmp_path, stored_whole):
    model, about = "/home/ana/acme/step-900", tmp_path / "run/run.json"
    with running_mock() as (url, seen):
        translate(url, model, n=2)
        if stored_whole:  # as version 0.1.0 stored it
            record = json.loads(about.read_text())
            del record["settings"]["model_hash"]
            about.write_text(json.dumps(record | {"settings": record["settings"] | {"model": model}}))
        results = hardset.evaluate(tmp_path / "s.txt", about.parent)
        assert results.about["systems"]["run"]["run"]["model"] == "step-900"
        with pytest.raises(HardsetError, match=r"other settings \(model\)"):
            translate(url, "/home/ana/other/step-900", n=3)
        assert translate(url, model, n=3).added == 2
    assert {body["model"] for body in seen} == {model}
    assert "acme" not in about.read_text()


def test_a_panel_gets_no_key_names_no_path_and_survives_a_damaged_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HARDSET_CACHE", str(tmp_path))
    with running_mock() as (url, seen):
        rules = PanelRules(
            systems=["/home/ana/model"], backend="openai", url=url, metric="tests.systems.own_classes:Brevity"
        )
        panel = Panel(rules, get_pair("en-de"), cache=True)
        first = panel._translations(rules.systems[0], SOURCES)
        assert (panel._translations(rules.systems[0], SOURCES), len(seen)) == (first, 2)
        [samples] = tmp_path.rglob("samples.jsonl")
        samples.write_text(samples.read_text().replace("Nummer", "Nunner"))
        assert (panel._translations(rules.systems[0], SOURCES), len(seen)) == (first, 4)
    assert "secret" not in str(seen[0]["headers"])
    assert panel.models[0]["name"] == "model"
