"""A report as a LaTeX document. Each table needs only booktabs, graphicx and xcolor, and can be copied out."""

import re
from collections.abc import Iterator, Sequence

from hardset.report.document import Block, Cell, Document, Table, Text, spell
from hardset.storage.hashes import digest

FLOATS_AT_ONCE = 12
ROWS_A_PAGE = 45
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # after \\ they would be its options
    | {
        "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\textasciigrave{}",
        "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}\allowbreak{}", '"': r"\textquotedbl{}",
    }
)  # fmt: skip
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_MINUS = re.compile(r"(?<![^ ({}])-(?=\d)")
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2.2cm]{geometry}
\usepackage{booktabs,graphicx,iftex,xcolor}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
  % pdfLaTeX stops at a character that it has no font for, so such a one is printed as its number.
  \newcommand{\lacking}[2]{\ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{{[U+#2]}}\fi}
\else
  \newcommand{\lacking}[2]{}
\fi
\setlength{\parindent}{0pt}
\setlength{\belowcaptionskip}{4pt}
\sloppy"""


def escape(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", text.translate(_ESCAPES))


def to_latex(document: Document) -> str:
    parts = [rf"{{\LARGE {_line(document.title)}\par}}\medskip", _line(", ".join(document.facts))]
    for section in document.sections:
        if found := [part for block in section.blocks for part in _block(block)]:
            parts.append(rf"\section*{{{section.title}}}")
            for start in range(0, len(found), FLOATS_AT_ONCE):
                parts += found[start : start + FLOATS_AT_ONCE]
                parts += [r"\clearpage"] * any(part.startswith(r"\begin{table}") for part in found)
    body = "\n\n".join(parts)
    unusual = [rf"\lacking{{{one}}}{{{ord(one):04X}}}" for one in sorted(set(body)) if not one.isascii()]
    return "\n".join([_PREAMBLE, *unusual, r"\begin{document}", body, r"\end{document}", ""])


def _line(sentence: str) -> str:
    return spell(sentence, escape, r"\textbf{", "}")


def _block(block: Block) -> Iterator[str]:
    if isinstance(block, Table):
        for start in range(0, len(block.rows), ROWS_A_PAGE):
            yield _table(block, start)
    elif isinstance(block, Text):
        lines = [rf"\subsection*{{{_line(block.title)}}}"] if block.title else []
        if block.kind == "quote":
            lines += map(_line, block.sentences)
        else:
            lines += [r"\begin{itemize}", *(rf"\item {_line(one)}" for one in block.sentences), r"\end{itemize}"]
        yield "\n".join(lines)


def _table(table: Table, start: int) -> str:
    rows, last = table.rows[start : start + ROWS_A_PAGE], start + ROWS_A_PAGE >= len(table.rows)
    columns = "".join(_column(table, place) for place in range(len(rows[0])))
    headers = [_line(one) for one in table.headers]
    if table.upright_headers:
        headers = [rf"\rotatebox{{90}}{{{one}}}" for one in headers]
    caption = ". ".join(filter(None, [table.title, table.caption])) or table.key.capitalize()
    parts = [
        re.sub("[^a-z0-9-]", "", one) or digest(one)[:6] for one in (table.key, table.metric, table.category) if one
    ]
    lines = [
        r"\begin{table}[!htbp]\centering\small",
        rf"\caption{{{_line(caption)}}}" + rf"\label{{tab:{'-'.join(parts)}}}" * (not start),
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        *([" & ".join(headers) + r" \\", r"\midrule"] if headers else []),
        *(_row(row, table.words) for row in rows),
        *([r"\midrule", *(_row(row, table.words) for row in table.footer)] if table.footer and last else []),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines)


def _column(table: Table, place: int) -> str:
    if place >= table.words:
        return "r"
    return r"p{0.62\linewidth}" if max(len(row[place].text) for row in table.rows) > 70 else "l"


def _row(row: Sequence[Cell], words: int) -> str:
    def cell(one: Cell, place: int) -> str:
        text = _line(one.text) if place < words else _MINUS.sub("$-$", _line(one.text))
        return {"strong": rf"\textbf{{{text}}}", "muted": rf"\textcolor{{gray}}{{{text}}}"}.get(one.style, text)

    return " & ".join(cell(one, place) for place, one in enumerate(row)) + r" \\"
