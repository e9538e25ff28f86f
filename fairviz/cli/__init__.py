"""The command line. Each command is a module with `add_arguments(parser)` and `run(args) -> exit status`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from fairviz.errors import InputError

COMMANDS = {
    "audit": "find the groups that a model's predictions fail",
    "compare": "run every debiasing method and choose one for a budget",
    "debias": "run one debiasing method",
    "apply": "run a saved model on new rows",
    "cluster": "choose k centers fairly, or audit a plan",
}


def main(words: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if words is None else words)
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        parser = argparse.ArgumentParser(f"fairviz {name}", description=COMMANDS[name].capitalize() + ".")
    else:
        name = "serve"
        listing = "".join(f"\n  {command:9}{purpose}" for command, purpose in COMMANDS.items())
        parser = argparse.ArgumentParser(
            "fairviz",
            description=f"With no command, start the app.\n\ncommands (each has its own --help):{listing}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    module = import_module(f"fairviz.cli.{name}")  # only this command's imports are paid for
    module.add_arguments(parser)
    args = parser.parse_args(words)
    try:
        return module.run(args)
    except InputError as error:
        from fairviz.cli.output import say

        say(f"fairviz: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as under `| head`; Python would complain again as it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
