"""`python -m benchmarks [NAME ...]`, which runs the named benchmarks, or all, in a checkout."""

import importlib
import subprocess
import sys

NAMES = (
    "engine",
    "ppo",
    "othello",
    "commands",
    "scaling",
    "cards",
    "balance",
    "openspiel",
    "kalah",
    "hosted",
    "web_games",
    "clients",
    "people",
    "admission",
)

if __name__ == "__main__":
    names = sys.argv[1:] or NAMES
    if not set(names) <= set(NAMES):
        sys.exit(f"choose from {', '.join(NAMES)}")
    if len(names) > 1:
        # Each runs in a process of its own, so that its threads and memory don't affect the next.
        for name in names:
            subprocess.run([sys.executable, "-m", str(__package__), name], check=True)
    else:
        print(names[0], flush=True)
        for label, value in importlib.import_module(f".{names[0]}", __package__).measure().items():
            print(f"  {label:<52}{value:>12,.{0 if value >= 100 else 2}f}")
