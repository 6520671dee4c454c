"""Building and running the pinned programs in other languages, in the working folder."""

import json
import shutil
from pathlib import Path

from clients import MODULES, TSC, output

ENDINGS = {"typescript": "ts", "csharp": "cs", "gdscript": "gd"}
BUILT = "built"
"""The folder in which the clients are compiled."""
CELLS_ELITE = Path(__file__).resolve().parents[1] / "files/elite/elite.npz.xz"


def link_node_packages():
    Path("node_modules").symlink_to(MODULES.resolve(), target_is_directory=True)


def compile_csharp_rules():
    """Compile the user's rules with the host that the release's `init` gave them."""
    sources = "clients/Crates.cs", "clients/Serve.cs", "starters/csharp/LadderproofHost.cs"
    output("mcs", "-out:Rules.exe", *sources)


def client_answers(language, exports):
    """What the language's pinned client prints, when built with the folder `exports`."""
    for folder in ("clients", exports):
        shutil.copytree(folder, BUILT, dirs_exist_ok=True)
    if language == "typescript":
        options = "--strict", "--skipLibCheck", "--lib", "es2020", "--module", "node16"
        options += "--typeRoots", "."  # Reading the packages' types would take most of the time.
        output("node", TSC, *options, "client.ts", "calls.ts", folder=BUILT)
        commands = [("node", "client.js"), ("node", "recipe.mjs")]
    elif language == "csharp":
        sources = "tiers.cs", "Crates.cs", "Client.cs"
        output("mcs", "-langversion:7", "-out:client.exe", *sources, folder=BUILT)
        commands = [("mono", "client.exe")]
    else:
        commands = [("godot3-server", "--path", ".", "--script", "client.gd")]
    lines = "".join(output(*command, folder=BUILT) for command in commands).splitlines()
    return [json.loads(line) for line in lines if line.startswith("{")]
