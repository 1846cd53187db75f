"""wain serve"""

import os
import socket
import zlib
from contextlib import suppress

import click

from wainwright.rules.sources import refusal
from wainwright.tools.cli import options

LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(20_000, 30_000)


def _listening(port: int, folder: str) -> socket.socket:
    """A listening socket. A folder keeps its port, so a page left open finds its server again.

    The socket is bound here, since on Windows waitress would let two servers share a port.
    """
    usual = _USUAL_PORTS[zlib.crc32(os.fsencode(folder)) % len(_USUAL_PORTS)]
    with suppress(OSError):
        return socket.create_server((LOOPBACK, port or usual))
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        message = f"cannot listen on port {port}: {os.strerror(error.errno or 0)}"
        raise refusal(message, None, "try another --port") from None


@click.command()
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False))
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="The port to listen on.  [default: one for this folder]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve(folder: str, port: int, no_browser: bool) -> None:
    """Open the workbench in a browser, on the designs and house rules in FOLDER."""
    import logging
    import webbrowser

    from waitress.server import create_server

    from wainwright.tools.workbench import keys
    from wainwright.tools.workbench.app import create_app

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    folder = os.path.abspath(folder)
    try:
        key = keys.own_key()
    except OSError as error:
        message = f"cannot keep the workbench's key in {error.filename}: {error.strerror}"
        raise refusal(message, None) from None
    listener = _listening(port, folder)
    server = create_server(create_app(folder, key), sockets=[listener])
    port = listener.getsockname()[1]
    address = f"http://{LOOPBACK}:{port}/?key={key}"
    options.say(f"The workbench is at {address} (Ctrl+C stops it)")
    if not no_browser:
        webbrowser.open(keys.page_leading_to(address, port))
    server.run()
