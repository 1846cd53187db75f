"""wain serve"""

import os

import click

from wainwright.rules.problems import refusal
from wainwright.tools.cli import options

LOOPBACK = "127.0.0.1"


@click.command()
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False))
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="The port to listen on.  [default: any free one]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve(folder: str, port: int, no_browser: bool) -> None:
    """Open the workbench in a browser, on the designs and house rules in FOLDER."""
    import logging
    import webbrowser

    from waitress.server import create_server

    from wainwright.tools.workbench.app import create_app

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = create_server(create_app(os.path.abspath(folder)), host=LOOPBACK, port=port)
    except OSError as error:
        raise refusal(
            f"cannot listen on port {port}: {error.strerror}", None, "try another --port"
        ) from None
    address = f"http://{LOOPBACK}:{getattr(server, 'effective_port', port)}/"
    options.say(f"The workbench is at {address} (Ctrl+C stops it)")
    if not no_browser:
        webbrowser.open(address)
    server.run()
