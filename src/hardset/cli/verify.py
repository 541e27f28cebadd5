"""`hardset verify`."""

import click


@click.command()
@click.argument("suite")
def verify(suite: str) -> None:
    """Check that a suite is exactly as it was built.

    \b
    Example:
      hardset verify suites/default-en-zh/v1
    """
    from hardset.suite.inspection import verify

    found = verify(suite)
    click.echo(f"{suite} is intact: {len(found.items):,} items, content hash {found.manifest['content_hash']}")
