"""Follow the tutorials as a reader would, and print what happens. `make tutorials` runs this.

A page's `sh` blocks run in one shell, in a scratch folder that has the checkout's `examples` and `.venv`. A block whose
first line is a comment with a file's name is saved as that file. A `text` block is what the `sh` block before it must
print, where `...` stands for anything. In a block marked `text varies`, the figures may differ.
"""

import doctest
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = [*sorted(ROOT.glob("docs/tutorials/*.md")), ROOT / "docs/extending.md"]
BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# (\w+\.\w+)\n")
FIGURE = re.compile(r"[-+]?\d[\d.,–]*|─+")
END_OF_STEP = "\x1e"


@dataclass
class Step:
    """A block of commands, with the output that the page shows and the output that they gave."""

    commands: str
    shown: str | None = None
    varies: bool = False
    printed: str | None = None
    """This stays None if an earlier step failed."""
    succeeded: bool = False

    @property
    def fault(self) -> str:
        """What went wrong in this step, if anything."""
        if not self.succeeded:
            return "The commands failed."
        if self.shown is None:
            return ""
        shown, printed = (FIGURE.sub("0", text) if self.varies else text for text in (self.shown, self.printed))
        shown = re.sub(r"\s*\.\.\.\s*", "...", shown)  # so that a line of dots may stand for no lines
        if doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE):
            return ""
        return f"The page shows other output:\n{self.shown}"


def steps_of(page: str) -> list[Step]:
    """Return the steps in a page's Markdown."""
    steps: list[Step] = []
    for kind, text in BLOCK.findall(page):
        if kind == "sh":
            steps.append(Step(text))
        elif kind.startswith("text"):
            steps[-1].shown, steps[-1].varies = text, kind == "text varies"
        elif name := FILE_NAME.match(text):
            steps.append(Step(f"cat > {name[1]} <<'END'\n{text}END\n"))
    return steps


def follow(page: str) -> list[Step]:
    """Run a page's steps up to the first that fails, and return those that ran."""
    steps = steps_of(page)
    script = f"printf {shlex.quote(END_OF_STEP)}\n".join([*(step.commands for step in steps), ""])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "examples").symlink_to(ROOT / "examples")
        Path(folder, ".venv").symlink_to(sys.prefix)
        shell = ["bash", "-e", "-o", "pipefail", "-c", script]
        log = subprocess.run(shell, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
    outputs = log.stdout.split(END_OF_STEP)
    for number, (step, printed) in enumerate(zip(steps, outputs, strict=False), 1):
        step.printed, step.succeeded = printed, number < len(outputs)
    return steps[: len(outputs)]


def main() -> None:
    """Print the log of the pages that are named, or of all, and exit with an error if a step has a fault."""
    faults = 0
    for page in list(map(Path, sys.argv[1:])) or PAGES:
        print(f"== {page.name}", flush=True)
        for step in follow(page.read_text("utf-8")):
            print("".join(f"$ {line}\n" for line in step.commands.splitlines()) + step.printed, flush=True)
            if step.fault:
                faults += 1
                print(f"FAULT: {step.fault}\n")
    if faults:
        sys.exit(f"Steps with a fault: {faults}.")
    print("Every step ran, and printed what its page shows.")


if __name__ == "__main__":
    main()
