from hardset.report.terminal import print_table


def test_cells_stay_text_and_line_up(capsys):
    print_table(["[b]name", "n"], [["通义千问", 1200], ["[red]:smile:\x1b[1m", 3]], [["all", ""]])
    rule = "─" * 23
    lines = ["[b]name               n", rule, "通义千问          1,200", "[red]:smile: [1m      3", rule, "all"]
    assert capsys.readouterr().out.splitlines() == lines


def test_a_wide_table_is_neither_cut_nor_wrapped(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setenv("TERM", "dumb")
    monkeypatch.setenv("FORCE_COLOR", "1")
    long = " ".join(["word"] * 100)
    print_table(["a", "b"], [[long, long]], left=(0, 1))
    assert capsys.readouterr().out.splitlines()[2:] == [f"{long}  {long}"]
