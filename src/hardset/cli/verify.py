"""`hardset verify`."""

import click

from hardset.wording import counted


@click.command()
@click.argument("suite")
def verify(suite: str) -> None:
    """Check that a suite is exactly as it was built.

    \b
    Example:
      hardset verify suites/default-en-zh/v1
    """
    from hardset.suite.inspection import verify
    from hardset.suite.storage import require_manifest

    found = verify(suite)
    click.echo(f"{suite} is intact: {counted(len(found), 'item')}, content hash {require_manifest(found).content_hash}")
