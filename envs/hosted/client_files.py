"""The files that a boardgame.io client needs beside its exported tiers."""

import json
import re
from pathlib import Path

from ..io import read_text

_ADAPTER = Path(__file__).with_name("node") / "boardgame" / "index.mjs"
_IMPORT = re.compile(r'(?m)^(import|export) (\{[^}]*\}) from "(\.[^"]*)";\n')
"""This matches a statement by which one of the adapter's modules takes names from another."""
_BOTS = """\
// A boardgame.io Bot for each tier. Give the client the game that has the `ladderproof` key.
// Local() makes bots only for a game that has an `ai`, even an empty one.
//
//   Client({{ game, multiplayer: Local({{ bots: {{ 1: bots.hard }} }}) }});
//   bots.hard.join(client);  // In any client that has the bot's playerID, on a server too.
// @ts-nocheck
import * as internal from "boardgame.io/internal";
import * as tiers from {tiers};
import {{ botsFor }} from {adapter};

export const bots: Record<tiers.TierName, any> = botsFor(tiers, internal);
"""


def client_files(stem: str) -> dict[str, str]:
    """Return, by their endings, the files that go beside the TypeScript tiers `stem`.ts."""
    tiers, adapter = (json.dumps(f"./{stem}{ending}") for ending in ("", ".boardgame.mjs"))
    return {
        ".boardgame.mjs": adapter_source(),
        ".bots.ts": _BOTS.format(tiers=tiers, adapter=adapter),
    }


def adapter_source() -> str:
    """Return the adapter's modules joined into one, which exports what its index does."""
    index = read_text(_ADAPTER)
    offered = [re.sub(r"\W", "", names) for _, names, _ in _IMPORT.findall(index)]
    private_export = re.compile(rf"(?m)^export (?!function ({'|'.join(offered)})\()")
    bodies: dict[Path, str] = {}
    begun = {_ADAPTER}

    def add_imports(importer: Path, source: str) -> None:
        """Add each module that `source` imports to `bodies`, after those that it imports itself."""
        for *_, name in _IMPORT.findall(source):
            if (file := (importer.parent / name).resolve()) not in begun:
                begun.add(file)
                add_imports(file, text := read_text(file))
                bodies[file] = private_export.sub("", _IMPORT.sub("", text))

    add_imports(_ADAPTER, index)
    return "\n".join([_IMPORT.sub("", index), *bodies.values()])
