"""A count of one has its noun and its verb in the singular."""

import re
from pathlib import Path

from click.testing import CliRunner

import hardset
from hardset.cli import main
from hardset.wording import counted
from tests.grading.small_suite import word_after_der

_ONE_WITH_A_PLURAL = re.compile(
    r"(?<![\w.,:-])1 (?:of (?:the )?1 )?(?:\w+ )?"
    r"(?:(?:item|line|row|sentence|source|reference|output|form|sample|spare|place|system|pair)s|are|were|have)\b"
)


def test_a_count_goes_with_its_noun():
    assert [counted(count, "item") for count in (0, 1, 2000)] == ["0 items", "1 item", "2,000 items"]
    assert [counted(count, "row is", "rows are") for count in (1, 2)] == ["1 row is", "2 rows are"]


def test_a_suite_of_one_item_through_the_commands(write, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("hardset.grading.questions.find_renderings", word_after_der)
    write("table.tsv", ["id\tsource\tfocus", "a\tThe navvy dug a trench.\tnavvy"])
    write("verdicts.tsv", ["id\trendering\tverdict", "a\tErdarbeiter\tright"])
    write("source.txt", ["The navvy dug a trench."])
    write("mt.txt", ["Der Erdarbeiter grub einen Graben."])
    commands = [
        "adopt table.tsv --pair en-de -o v1",
        "verify v1",
        "extract source.txt -o sentences.jsonl",
        "rate source.txt --pair en-de --dimensions length -o rated.tsv",
        "export v1 --format text -o export.txt",
        "review v1 --status",
        "import v1 --references mt.txt",
        "grade v1 mt.txt --import verdicts.tsv --finish",
        "subset v3 mt.txt --size 2 -o hard",
        "report hard -o hard.md",
    ]
    runs = [CliRunner().invoke(main.hardset, line) for line in commands]
    assert [run.output for run in runs if run.exit_code] == []
    said = [run.output for run in runs]
    said += [caplog.text, repr(hardset.load_suite("hard")), *(file.read_text() for file in Path().glob("hard*/*.md"))]
    assert _ONE_WITH_A_PLURAL.findall(text := "\n".join([*said, Path("hard.md").read_text()])) == []
    assert all(wording in text for wording in ("holds 1 item:", "1 of 1 item has one", "1 was kept", "Rated 1 line "))
