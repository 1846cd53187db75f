"""wain site"""

from pathlib import Path

import click

from wainwright.tools.cli import options
from wainwright.tools.site.building import write_site


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def site(folder: Path) -> None:
    """Write the web edition into FOLDER: the workbench as static files, for any web host.

    It needs Node.js and a network, and publishes nothing. None of your designs or rules go in.
    """
    write_site(folder, lambda step: click.echo(f"{step}...", err=True))
    options.say(f"The site is in {folder}. Copy all of it to a host that serves https.")
