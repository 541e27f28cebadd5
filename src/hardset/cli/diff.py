"""`hardset diff`."""

import click


@click.command()
@click.argument("old")
@click.argument("new")
def diff(old: str, new: str) -> None:
    """Show the settings and items in which two suites differ.

    \b
    Example:
      hardset diff suites/default-en-zh/v1 suites/default-en-zh/v2
    """
    from hardset.storage.tables import printable
    from hardset.suite.inspection import diff

    found = diff(old, new)
    lines = [
        *(f"- {item.id} {item.category}: {item.source}" for item in found.removed),
        *(f"+ {item.id} {item.category}: {item.source}" for item in found.added),
        *(f"~ {left.id} {left.category} -> {right.category}: {left.source}" for left, right in found.moved),
        *(f"{name}: {left} -> {right}" for name, (left, right) in found.settings.items()),
        f"{found.unchanged} unchanged, {len(found.removed)} removed, {len(found.added)} added, "
        f"{len(found.moved)} moved" + f"; the references of {found.referenced} differ" * bool(found.referenced),
    ]
    click.echo("\n".join(map(printable, lines)))
