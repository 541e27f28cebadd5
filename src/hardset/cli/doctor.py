"""`hardset doctor`."""

import click


@click.command()
def doctor() -> None:
    """Show devices, installed extras, downloaded models and the cache.

    \b
    Example:
      hardset doctor
    """
    from hardset.compute.doctor import doctor

    click.echo(doctor())
