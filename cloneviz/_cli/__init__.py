"""The command line: `cloneviz lab`, `cloneviz app` and `cloneviz rank`."""

import argparse
import sys

from . import rank, servers


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(prog="cloneviz", description="Clone-robust weights, to drag.")
    commands = parser.add_subparsers(dest="command", required=True)
    servers.add_commands(commands)
    rank.add_command(commands)
    if arguments[:1] == ["rank"]:
        return rank.run(parser.parse_args(arguments), arguments)
    return servers.run(parser, arguments)
