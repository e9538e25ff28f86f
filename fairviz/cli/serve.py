"""`fairviz`: start the app."""

import argparse
import os
import socket
from pathlib import Path

from fairviz.errors import InputError

PACKAGE = Path(__file__).parents[1]
APP = PACKAGE / "_app" / "app.py" if (PACKAGE / "_app").is_dir() else PACKAGE.parent / "app.py"
DEFAULT_PORT = 8501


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

    from streamlit.web import cli

    from fairviz.ui import host

    os.environ[host.DATA_VARIABLE] = str(args.data.resolve()) if args.data else ""
    os.environ[host.WORKSHOP_VARIABLE] = "1" if args.workshop else ""
    flags = ["--server.headless=true"] if args.no_browser else []
    if args.workshop:
        flags += _open_workshop(args.port or DEFAULT_PORT)
    elif args.port:
        flags.append(f"--server.port={args.port}")
    cli.main(["run", str(APP), *flags], prog_name="fairviz", standalone_mode=False)
    return 0


def _open_workshop(port: int) -> list[str]:
    import psutil
    import segno

    from fairviz.cli.output import progress, say
    from fairviz.ui.warming import warm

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
    names = {"localhost", "127.0.0.1", *networks, socket.gethostname(), socket.gethostname() + ".local"}
    return [
        f"--server.port={port}",
        "--server.address=0.0.0.0",
        "--client.showErrorDetails=none",
        "--logger.hideWelcomeMessage=true",
        *(f"--server.allowedHosts={name}" for name in names),
    ]
