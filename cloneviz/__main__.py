"""Lets `python -m cloneviz` stand in for the `cloneviz` command."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())
