"""What a stranger gets from `pip install`: a wheel or a git URL, in a clean environment and an empty folder."""

import ast
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import httpx
import pytest

from tests.conftest import program
from tests.exchange.parties import fill_workbook

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = {name: listed for name, listed in PROJECT["optional-dependencies"].items() if name not in {"dev", "bench"}}
PYTHONS = re.findall(r"Python :: (3\.\d+)", " ".join(PROJECT["classifiers"]))
UV = Path(sys.executable).with_name("uv")
LEFTOVERS = shutil.ignore_patterns("__pycache__", "*.egg-info")


def call(*command, cwd=None):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert not result.returncode, result.stderr
    return result


def names(requirements):
    return {re.match(r"[\w.-]+", line)[0].lower().replace("_", "-") for line in requirements}


def imported_distributions():
    modules = set()
    for path in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                dotted = [alias.name for alias in node.names] if isinstance(node, ast.Import) else [node.module]
                modules |= {name.partition(".")[0] for name in dotted}
    homes = packages_distributions()
    return names(homes.get(module, [module])[0] for module in modules - sys.stdlib_module_names)


@pytest.mark.slow
def test_what_is_declared_is_what_is_imported():
    core, imported = names(PROJECT["dependencies"]), imported_distributions()
    optional = names(line for listed in EXTRAS.values() for line in listed)
    assert imported - core - optional == set()
    assert core - imported == set()
    assert len(core) <= 30


@pytest.mark.slow
def test_all_extras_resolve_together():
    extras = [f"--extra={name}" for name in EXTRAS]
    resolved = call(UV, "pip", "compile", "--python", sys.executable, ROOT / "pyproject.toml", *extras).stdout
    assert "\nsentence-transformers==" in resolved


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """A repository of the working tree, which lacks whatever .gitignore would keep out of a commit."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("src", "builders", "tests"):
        shutil.copytree(ROOT / name, folder / name, ignore=LEFTOVERS)
    for path in filter(Path.is_file, [ROOT / ".gitignore", *ROOT.glob("[!.]*")]):
        shutil.copy(path, folder)
    git = [program("git"), "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "--message=Add everything"]):
        call(*git, *arguments, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.fixture(scope="module")
def wheel(git_url, tmp_path_factory):
    """uv builds an sdist of a clone, and the wheel from that."""
    folder = tmp_path_factory.mktemp("clone")
    call(program("git"), "clone", git_url.removeprefix("git+"), folder)
    call(UV, "build", "--python", sys.executable, cwd=folder)
    return next(folder.glob("dist/*.whl"))


@pytest.mark.slow
def test_the_wheel_holds_every_file_and_no_other(wheel):
    files = {
        f"{package}/{path.relative_to(ROOT / folder).as_posix()}"
        for package, folder in [("hardset", "src/hardset"), ("hardset/recipes", "builders/recipes")]
        for path in (ROOT / folder).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == files


def interpreter(version, folder):
    if sys.version.startswith(f"{version}."):
        return sys.executable
    call(program("micromamba"), "create", "-y", "-p", folder, "-c", "conda-forge", f"python={version}", "python-gil")
    return folder / "bin/python"


def from_dump_to_report(hardset, articles, folder):
    def run(line):
        return call(hardset, *line.split(), cwd=folder).stdout

    folder.mkdir()
    run(f"extract {articles} --lang en -o sentences.jsonl")
    (folder / "quick.toml").write_text("[grammar]\nbudget = 100\n")
    run("build quick.toml --corpus sentences.jsonl --size 4 -o v1")
    assert "Rated 20 lines" in run("rate v1 --pair en-zh -o ratings.tsv")
    for form in ("wmt-xml", "xlsx", "parquet"):
        run(f"export v1 --format {form} -o exported.{form}")
    fill_workbook(folder / "exported.xlsx", ["这是译文。"])
    assert "Added 1 ref" in run("import v1 --references exported.xlsx")
    for name in ("a.txt", "ref.txt"):
        (folder / name).write_text("".join(f"这是第{number}句译文。\n" for number in range(20)), "utf-8")
    run("import v1 a.txt -o systems")
    run("translate v1 --backend command --command cat -o copy")
    scores = run("evaluate v1 systems/a.jsonl copy --reference ref.txt --metrics chrf,ter -o results")
    assert re.search(r"^a +100\.0 .*\ncopy +0\.\d ", scores, re.M)
    run("report results -o tables.tex")
    assert "copy" in (folder / "tables.tex").read_text()
    assert b"data-chart=" in (folder / "results/report.html").read_bytes()
    assert "not installed" in run("doctor")

    with subprocess.Popen([hardset, "review", "v1", "--port", "0"], cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            url = server.stdout.readline().split()[1].decode().rstrip("/")
            for name in ("", "review.js", "render.js", "review.css", "common.js", "common.css"):
                assert httpx.get(f"{url}/{name}", trust_env=False).status_code == 200
        finally:
            server.terminate()

    (folder / "ja.txt").write_text("".join(f"これは{number}番目の文です。\n" for number in range(20)), "utf-8")
    for extra, line in [
        ("sample", "build -o refused"),
        ("benepar", "build --corpus sentences.jsonl --parser benepar -o refused"),
        ("datasets", "extract hf:. -o refused"),
        ("ray", "extract sentences.jsonl --engine ray -o refused"),
        ("vllm", "translate v1 --backend vllm --model absent -o refused"),
        ("neural", "translate v1 --backend transformers --model absent -o refused"),
        ("neural", "evaluate v1 a.txt --metrics comet-qe -o refused"),
        ("neural", "rate v1 --pair en-zh --estimator encoder -o refused"),
        ("meteor", "evaluate v1 a.txt --reference ref.txt --metrics meteor-wordnet -o refused"),
        ("figures", "report results --format latex --figures refused"),
        ("zh", "rate ref.txt --pair zh-en -o refused"),
        ("zh", "build --pair zh-en --corpus ref.txt -o refused"),
        ("ja", "evaluate a.txt ja.txt --reference ja.txt --pair zh-ja -o refused"),
    ]:
        refusal = subprocess.run([hardset, *line.split()], cwd=folder, capture_output=True, text=True).stderr
        assert re.fullmatch(rf"Error: .* needs the extra \[{extra}\].*'hardset\[{extra}\] @ URL'.*\n", refusal), line
        assert not (folder / "refused").exists()


@pytest.mark.slow
@pytest.mark.parametrize(("way", "version"), [("wheel", PYTHONS[0]), ("git_url", PYTHONS[-1])])
def test_the_core_works_alone(request, articles, tmp_path, monkeypatch, way, version):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # else each command compiles spaCy again
    monkeypatch.delenv("PYTHONPATH", raising=False)
    call(UV, "venv", "--python", interpreter(version, tmp_path / "python"), tmp_path / "environment")
    print(call(UV, "pip", "install", "--python", tmp_path / "environment", request.getfixturevalue(way)).stderr)
    from_dump_to_report(tmp_path / "environment/bin/hardset", articles, tmp_path / "empty")
