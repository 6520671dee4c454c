"""Whether `build` keeps to a short budget in every example, and gives an exported ladder.

Usage: python -m benchmarks.budgets [NAME ...] [--minutes M] [--busy]

It works in runs/budgets, and needs npm and Mono's compiler. With --busy, other processes keep half
of the cores busy meanwhile.
"""

import argparse
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import loky

from .timing import run_watched

ROOT = Path(__file__).parents[1]
BUILDS = {
    "kalah": ("kalah", "kalah.py:Kalah", "gdscript"),
    "duel": ("duel", "duel.py:MarkedDuel", "typescript"),
    "reversi": ("reversi", "reversi.py:Reversi", "csharp"),
    "reversi.mjs": ("reversi", "reversi.mjs:Reversi", "typescript"),
    "web": ("web", "rules.ts:MyGame", "typescript"),
    "cell_division": ("cell_division", "rules.ts:CellDivision", "typescript"),
    "boardgame_io": ("boardgame_io", "boardgame.io:game.mjs:Harvest", "typescript"),
    "csharp": ("csharp", "command:mono Rules.exe", "csharp"),
    "chess": ("chess", "chess.mjs:ChessGame", "typescript"),
    "openspiel": ("openspiel", "openspiel:connect_four", "json"),
}
"""By name, these are an example's folder, its game and the language to export to."""


def _prepared(example: str) -> Path:
    """Copy an example to a folder of its own, install or compile what it needs, and return that."""
    folder = Path("runs/budgets", example)
    if not folder.exists():
        shutil.copytree(ROOT / "examples" / example, folder)
        if (folder / "package.json").exists():
            subprocess.run(["npm", "install", "--silent"], cwd=folder, check=True)
        if sources := [file.name for file in folder.glob("*.cs")]:
            host = ROOT / "envs/hosted/csharp/LadderproofHost.cs"
            subprocess.run(
                ["mcs", "-optimize", "-out:Rules.exe", *sources, host], cwd=folder, check=True
            )
    return folder


@contextmanager
def _busy_cores(count: int) -> Iterator[None]:
    """Keep so many cores busy, for the length of a `with` block."""
    with ExitStack() as stack:
        for _ in range(count):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(process.kill)
        yield


def main() -> None:
    """Build each example that the command line names, or all, and print a line on each."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BUILDS))
    parser.add_argument("--minutes", type=float, default=2)
    parser.add_argument("--busy", action="store_true")
    options = parser.parse_args()
    for name in options.names or BUILDS:
        example, game, to = BUILDS[name]
        folder, out = _prepared(example), f"runs/{name}{'-busy' * options.busy}"
        with _busy_cores(loky.cpu_count() // 2 * options.busy):
            words = ["build", game, "--minutes", options.minutes, "--to", to, "--out", out]
            cost, status, output = run_watched(words, folder)
        (folder / f"{Path(out).name}.log").write_text(output)
        exports = [file.parent.name for file in (folder / out).glob("*export/tiers.vectors.json")]
        print(
            f"{name:<14} {cost.seconds / (60 * options.minutes):4.0%} of its budget, "
            f"{cost.megabytes:5,.0f} MB, exit {status}, {', '.join(exports) or 'nothing exported'}",
            flush=True,
        )


if __name__ == "__main__":
    main()
