"""`fairviz`: start the app."""

import argparse
import errno
import os
import socket
import sys
from pathlib import Path

from fairviz.errors import InputError

PACKAGE = Path(__file__).parents[1]
APP = PACKAGE / "_app" / "app.py" if (PACKAGE / "_app").is_dir() else PACKAGE.parent / "app.py"
DEFAULT_PORT = 8501
LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help=f"the port to serve (default: {DEFAULT_PORT})")
    parser.add_argument("--data", type=Path, metavar="DIR", help="a folder of files that pages may read")
    parser.add_argument("--workshop", action="store_true", help="serve the local network, for a class")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace) -> int:
    if args.data and not args.data.is_dir():
        raise InputError(f"--data needs a folder, and {args.data} is not one.")
    if args.port is not None and not 0 < args.port < 65536:
        raise InputError(f"--port must be from 1 to 65535, not {args.port}.")
    if args.workshop:
        args.port = args.port or DEFAULT_PORT
    if args.port:  # otherwise Streamlit takes the first free one
        _claim(LOOPBACK, args.port).close()

    from fairviz.ui.jobs.pool import POOL
    from fairviz.ui.server import stopping

    stopping.on_interrupt(lambda *_: sys.exit(stopping.INTERRUPTED))
    try:
        _serve(args)
    finally:
        POOL.cancel_all()
    return 0


def _claim(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            cause = "is in use. Stop the program that holds it, perhaps another fairviz, or choose"
        else:
            cause = f"cannot be opened ({os.strerror(error.errno or 0)}). Choose"
        raise InputError(f"Port {port} {cause} another with --port.") from None


def _serve(args: argparse.Namespace) -> None:
    from streamlit.web import cli

    from fairviz.ui.server import host

    os.environ[host.DATA_VARIABLE] = str(args.data.resolve()) if args.data else ""
    os.environ[host.WORKSHOP_VARIABLE] = "1" if args.workshop else ""
    flags = ["--server.headless=true"] if args.no_browser else []
    if args.workshop:
        with _claim(EVERYWHERE, args.port):  # so that nothing takes it while the examples are prepared
            flags += _open_workshop(args.port)
    elif args.port:
        flags.append(f"--server.port={args.port}")
    cli.main(["run", str(APP), *flags], prog_name="fairviz", standalone_mode=False)


def _open_workshop(port: int) -> list[str]:
    import psutil
    import segno

    from fairviz.cli.output import progress, say
    from fairviz.ui.server.warming import warm

    say("Preparing the examples and lessons.")
    warm(progress())
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    networks = {
        each.address: name
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET and not each.address.startswith("127.")
    }
    for address, name in (networks or {"localhost": "no network found, so this machine only"}).items():
        url = f"http://{address}:{port}/lessons"
        segno.make_qr(url).terminal(compact=True)
        say(f"Students open {url} ({name})")
    say("Anyone on the network can open it too. Press Ctrl+C to stop.")
    names = {"localhost", LOOPBACK, *networks, socket.gethostname(), socket.gethostname() + ".local"}
    return [
        f"--server.port={port}",
        f"--server.address={EVERYWHERE}",
        "--client.showErrorDetails=none",
        "--logger.hideWelcomeMessage=true",
        *(f"--server.allowedHosts={name}" for name in names),
    ]
