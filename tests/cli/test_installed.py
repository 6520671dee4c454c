"""The product as users get it: from a wheel, without torch, on a machine unlike ours."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest
from ladders import run_apart

ROOT = Path(__file__).parents[2]
FOLDERS = ("agents", "checkpoints", "cli", "envs", "evaluation", "examples", "training")
EXTRAS = (
    "torch",
    "stable_baselines3",
    "sb3_contrib",
    "tensorboard",
    "onnx",
    "distributed",
    "pyspiel",
    "pettingzoo",
)
CODE = ("ts", "mjs", "cs", "gd")
LINE = "tournament --boards 4,7 --games 20"


def test_help_loads_nothing_heavy():
    for line in ("--help", "train hard --help"):
        ran = run_apart(line, env={"PYTHONPROFILEIMPORTTIME": "1"})
        imported = {row.rpartition("|")[2].strip() for row in ran.stderr.splitlines()}
        assert ran.returncode == 0
        assert "typer" in imported
        assert not imported & {"numba", "torch", "matplotlib"}


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [
        file.parent.relative_to(ROOT)
        for name in FOLDERS
        for file in (ROOT / name).rglob("__init__.py")
    ]
    assert set(listed) == {".".join(["ladderproof", *folder.parts]) for folder in found}


@pytest.fixture
def installed(tmp_path):
    """Runs the wheel's copy, with this environment's libraries but not its extras or our source."""
    source, site = tmp_path / "source", tmp_path / "site"
    for name in FOLDERS:
        shutil.copytree(
            ROOT / name,
            source / name,
            ignore=shutil.ignore_patterns("__pycache__", "runs", "node_modules"),
        )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source],
        check=True,
        capture_output=True,
    )
    shutil.unpack_archive(next((source / "dist").glob("*.whl")), site, "zip")
    for name in EXTRAS:
        (site / f"{name}.py").write_text("raise ImportError('not installed')")
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])

    def run(line, **env):
        # -S skips the editable install's hook, which would lead back to the checkout.
        command = [sys.executable, "-S", "-B", "-m", "ladderproof.cli", *line.split()]
        env = {**os.environ, "PYTHONPATH": path, **env}
        return subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=400
        )

    return site, run


def test_the_wheel_gives_our_results_on_a_generic_processor_with_nowhere_to_cache(
    installed, ladderproof, tmp_path
):
    site, run = installed
    files = set(site.rglob("*"))
    # No one can write under a plain file, not even root.
    (tmp_path / "home").write_text("")
    nowhere = dict.fromkeys(
        ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "NUMBA_CACHE_DIR"), str(tmp_path / "home")
    )
    elsewhere = {"NUMBA_CPU_NAME": "generic", "OPENBLAS_NUM_THREADS": "3", "PYTHONHASHSEED": "5"}
    ran = run(f"{LINE} --out wheel", **nowhere, **elsewhere)
    assert ran.returncode == 0, ran.stderr
    assert "Compiling" in ran.stderr
    assert (tmp_path / "wheel" / "report.html").exists()
    assert set(site.rglob("*")) == files
    ladderproof(LINE, "--no-plots", "--out", "here")
    assert Path("wheel/results.json").read_bytes() == Path("here/results.json").read_bytes()
    assert run("simulate --game corporate-cards --games 4 --workers 1").returncode == 0
    for language in ("python", "javascript", "typescript", "boardgame.io", "csharp"):
        assert run(f"init --language {language} --out {language}").returncode == 0
    shipped = {file.relative_to(site / "ladderproof") for file in files if file.suffix[1:] in CODE}
    for folder in ("envs", "agents"):
        assert {
            f.relative_to(ROOT) for end in CODE for f in (ROOT / folder).rglob(f"*.{end}")
        } <= shipped
    for tier in ("hard", "teacher", "elite"):
        ran = run(f"train {tier}")
        assert (ran.returncode, "[train]" in ran.stderr) == (2, True)
