"""A wrong option or output is refused before any work, and an odd file name is no mistake at all."""

import os
import shutil
from pathlib import Path

import pytest

import hardset
from hardset import BuildOptions, HardsetError, RateOptions, TranslateOptions, ValidateOptions
from tests.systems.servers import running_mock

SERVED = {"backend": "openai", "model": "m", "pair": "en-de"}
WRITERS = {
    "extract": lambda output: hardset.extract("unread", "en", output),
    "lexicon": lambda output: hardset.make_lexicon("unread", "en-de", output, overwrite=True),
    "rate": lambda output: hardset.rate("unread", "en-de", output, overwrite=True),
    "validate": lambda output: hardset.validate("unread", "en-de", output),
    "refit": lambda output: hardset.validate("unread", "en-de", options=ValidateOptions(refit=output)),
    "translate": lambda output: hardset.translate("unread", output=output, **SERVED),
    "build": lambda output: hardset.build(corpus="unread", output=output),
}
LATIN_1 = os.fsdecode(b"caf\xe9")


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (TranslateOptions, "temperature", -1),
        (TranslateOptions, "temperature", float("nan")),
        (TranslateOptions, "top_p", 0),
        (TranslateOptions, "seed", -1),
        (TranslateOptions, "mode", "Chat"),
        (TranslateOptions, "precision", "int8"),
        (TranslateOptions, "concurrency", 0),
        (TranslateOptions, "max_tokens", 0),
        (BuildOptions, "parser", "stanza"),
        (BuildOptions, "engine", "spark"),
        (RateOptions, "workers", 0),
        (ValidateOptions, "overwrite", "perhaps"),
    ],
)
def test_a_field_that_the_command_line_would_refuse(kind, name, value):
    with pytest.raises(HardsetError, match=f"option {name} cannot be"):
        kind(**{name: value})


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("n", lambda: hardset.translate("unread", output="unwritten", n=2.5, **SERVED)),
        ("size", lambda: hardset.build(size=0)),
        ("parts", lambda: hardset.extract("unread", "en", "unwritten", parts=0)),
        ("workers", lambda: hardset.make_lexicon("unread", "en-de", "unwritten", workers=0)),
    ],
)
def test_an_argument_that_the_command_line_would_refuse(name, call):
    with pytest.raises(HardsetError, match=f"option {name} cannot be"):
        call()


def test_an_unknown_back_end_is_answered_with_the_known_ones(tmp_path):
    with pytest.raises(HardsetError, match="vllm, openai"):
        hardset.translate(["The cat sleeps."], pair="en-de", backend="vlm", model="m", output=tmp_path / "run")


@pytest.mark.parametrize("command", WRITERS)
def test_an_unusable_output_is_noticed_before_the_input_is_read(command, write, tmp_path):
    suite = shutil.copytree(Path(__file__).parent / "frozen/suite-first", tmp_path / "suite")
    (tmp_path / "link").symlink_to(suite)
    for output in (suite / "items.jsonl", suite / "new/output", tmp_path / "link/output"):
        with pytest.raises(HardsetError, match="inside the suite"):
            WRITERS[command](output)
    with pytest.raises(HardsetError, match="is not a folder"):
        WRITERS[command](write("file", "text") / "output")
    with pytest.raises(HardsetError, match=r"not a plain file|is no run|folder is empty|holds something else"):
        WRITERS[command](write("folder/thesis.tex", "text").parent)


@pytest.mark.parametrize("command", ["lexicon", "validate", "refit"])
def test_an_output_never_replaces_the_input(command):
    with pytest.raises(HardsetError, match="command's own files"):
        WRITERS[command]("unread")


@pytest.mark.slow
def test_a_file_name_in_latin_1(articles, write, tmp_path, monkeypatch):
    (tmp_path / LATIN_1).mkdir()
    monkeypatch.chdir(tmp_path / LATIN_1)

    def saved(suffix, content):
        return write(f"{LATIN_1}/{LATIN_1}{suffix}", content)

    dump, recipe = saved(".xml", articles.read_bytes()), write("quick.toml", ["[grammar]", "enabled = false"])
    sources = [f"The river is {miles} miles long." for miles in range(60)]
    parallel = saved(".tsv", [f"{source}\tDer Fluss ist {at} Meilen lang." for at, source in enumerate(sources)])
    assert hardset.extract(dump, "en", f"{LATIN_1}.jsonl").kept
    lexicon = hardset.make_lexicon(parallel, "en-de", "lexicon.parquet", workers=1)
    assert lexicon.about["inputs"][0]["name"] == r"caf\xe9.tsv"
    quick = {"dimensions": ["length", "entropy"], "lexicon": "lexicon.parquet"}
    scored = saved("-scores.tsv", ["source\tscore", *(f"{source}\t{at}" for at, source in enumerate(sources))])
    hardset.validate(scored, "en-de", options=ValidateOptions(refit=f"{LATIN_1}.npz", **quick))
    hardset.validate(scored, "en-de", f"{LATIN_1}.out", estimators=f"{LATIN_1}.npz", options=ValidateOptions(**quick))
    text = saved(".txt", sources[:2])
    assert hardset.rate(text, "en-de", f"{LATIN_1}.rated", options=RateOptions(**quick)).sources == sources[:2]
    options = BuildOptions(workers=1, estimator=f"{LATIN_1}.npz")
    suite = hardset.build(recipe, pair="en-de", corpus=dump, parallel=parallel, size=2, output=LATIN_1, options=options)
    assert hardset.verify(suite.path).manifest["inputs"]["corpus"][0]["name"] == r"caf\xe9.xml"
    assert len(hardset.adopt(saved("-items.tsv", ["source", *sources]), pair="en-de").items) == 60
    with running_mock() as (url, _):
        assert hardset.translate(text, output=f"{LATIN_1}-run", url=url, n=1, **SERVED).samples == 2
    with pytest.raises(HardsetError) as error:
        hardset.rate(f"{LATIN_1}.absent", "en-de")
    assert r"caf\xe9.absent" in str(error.value)
