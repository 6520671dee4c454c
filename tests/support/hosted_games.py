"""`small_games.PLAIN` in JavaScript and C#, to break in every way."""

import sys
from contextlib import suppress
from pathlib import Path

import clients
import psutil
from ladders import write_ladder
from own_projects import ROOT, need_node, processes_marked
from small_games import TIERS

JAVASCRIPT = """\
import { PLIES } from "./parts/length";

export class Picks {
  static features = ["gain"];
  newState(seed) { return new Table(seed); }
}

class Table {
  constructor(seed) {
    Object.assign(this, { ply: 0, points: [0, 0] });
  }
  toMove() {
    return this.ply < PLIES ? this.ply % 2 : null;
  }
  legalActions() {
    return [0, 1, 2, 3, 4, 5];
  }
  actionFeatures() {
    return this.legalActions().map((action) => [action / 5]);
  }
  play(action) {
    this.points[this.ply++ % 2] += action;
  }
  scores() {
    return this.points;
  }
  winner() {
    return this.points[0] === this.points[1] ? null : +(this.points[1] > this.points[0]);
  }
  observation(seat) {
    return { ply: this.ply, points: this.points };
  }
}
"""
CSHARP = """\
using System;
using System.Linq;

public class Picks
{
    public static string[] Features = { "gain" };
    public Table NewState(long seed) => new Table();
    static void Main() => LadderproofHost.Serve(typeof(Picks));
}

public enum Pick { None, One, Two, Three, Four, Five }

public class Table
{
    int ply;
    int[] points = { 0, 0 };
    public int? ToMove() => ply < 10 ? ply % 2 : (int?)null;
    public int[] LegalActions() => new[] { 0, 1, 2, 3, 4, 5 };
    public double[][] ActionFeatures() =>
        LegalActions().Select(a => new[] { (int)a / 5.0 }).ToArray();
    public void Play(int action)
    {
        points[ply++ % 2] += (int)action;
    }
    public int[] Scores() => points;
    public int? Winner() => points[0] == points[1] ? (int?)null : points[1] > points[0] ? 1 : 0;
    public object Observation(int seat) => new { ply, points };
    public Table SearchCopy(long seed) => new Table { ply = ply, points = (int[])points.Clone() };
}
"""
PYTHON_HOST = ROOT / "tests/clients/plain_host.py"


def changed(text, changes):
    for old, new in (changes or {}).items():
        assert old in text
        text = text.replace(old, new)
    return text


def ladder(game, players=TIERS, **keys):
    return write_ladder("ladder.toml", *players, **{"game": game, "games": 40} | keys)


def javascript(changes=None, name="picks.mjs", **keys):
    """Write the game and ladder.toml, and return the game's name."""
    need_node()
    Path("parts").mkdir(exist_ok=True)
    Path("parts/length.js").write_text("export const PLIES = 10;\n")
    Path(name).write_text(changed(JAVASCRIPT, changes), encoding="utf-8")
    ladder(f"{name}:Picks", **keys)
    return f"{name}:Picks"


def compile_csharp(*sources):
    clients.need("csharp")
    host = (
        [] if "LadderproofHost.cs" in sources else [ROOT / "envs/hosted/csharp/LadderproofHost.cs"]
    )
    Path("bin").mkdir(exist_ok=True)
    flags = "-debug", "-langversion:7", "-warnaserror", "-out:bin/Rules.exe"
    clients.output("mcs", *flags, *sources, *host)
    return "command:mono --debug bin/Rules.exe"


def csharp(changes=None, **keys):
    Path("Picks.cs").write_text(changed(CSHARP, changes), encoding="utf-8")
    ladder({"command": ["mono", "--debug", "bin/Rules.exe"]}, **keys)
    return compile_csharp("Picks.cs")


def plain_host(changes=None, **keys):
    """A host written from the protocol's page, with none of its optional parts."""
    Path("host.py").write_text(changed(PYTHON_HOST.read_text(), changes))
    ladder({"command": [sys.executable, "host.py"]}, **keys)


def hosts_left():
    """Those that run in this test's folder."""
    found = [p for mark in ("host.mjs", "Rules.exe", "host.py") for p in processes_marked(mark)]
    return [process for process in found if _folder(process) == Path.cwd()]


def _folder(process):
    with suppress(psutil.Error):
        return Path(process.cwd())
