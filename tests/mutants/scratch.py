"""Keeps a mutated copy of the checkout under the target folder, and builds its tests."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from mutation import ROOT, Mutant, Test, mutated_files

TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
TREE = TARGET / "mutants/tree"
BUILD = TARGET / "mutants/build"
# That of ./test. Another would have other features, and compile the dependencies again.
SELECTION = ["--locked", "--workspace", "--exclude", "sigsieve-bench", "--exclude", "sigsieve-lab"]


def cargo_target(test: Test) -> str:
    return f"unit_{test.crate}" if test.binary == "lib" else test.binary


def write_tree(mutants: Sequence[Mutant]) -> None:
    """Leaves a file alone that would not change, so that it is not built again."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    paths = map(Path, subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"))
    files = {path: (ROOT / path).read_bytes() for path in paths if (ROOT / path).is_file()}
    files |= {path: text.encode() for path, text in mutated_files(mutants).items()}
    # `--lib` would build the unit tests of every crate, so the wanted ones get names of their own.
    units = {m.test.crate: cargo_target(m.test) for m in mutants if m.test.binary == "lib"}
    for crate, name in units.items():
        target = f'\n[[test]]\nname = "{name}"\npath = "src/lib.rs"\n'
        files[Path("crates", crate, "Cargo.toml")] += target.encode()

    for copy in list(TREE.rglob("*")):
        if copy.is_file() and copy.relative_to(TREE) not in files:
            copy.unlink()
    for path, content in files.items():
        copy = TREE / path
        if not copy.is_file() or copy.read_bytes() != content:
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)


def build(tests: Iterable[Test]) -> dict[str, Path]:
    """The executable of each of Cargo's targets that holds one of the tests."""
    if not BUILD.exists() and (TARGET / "debug").exists():
        # The copy keeps the files' times, so Cargo takes the dependencies as built.
        ours = shutil.ignore_patterns("*sigsieve*", "incremental")
        shutil.copytree(TARGET / "debug", BUILD / "debug", symlinks=True, ignore=ours)

    command = ["cargo", "test", "--no-run", "--message-format=json", f"--target-dir={BUILD}"]
    targets = sorted({f"--test={cargo_target(test)}" for test in tests})
    cargo = subprocess.run(
        [*command, *SELECTION, *targets], cwd=TREE, stdout=subprocess.PIPE, text=True, check=False
    )
    executables = {}
    for event in map(json.loads, cargo.stdout.splitlines()):
        # Warnings about inserted code are of no use.
        if event["reason"] == "compiler-message" and event["message"]["level"] == "error":
            print(event["message"]["rendered"], file=sys.stderr)
        elif event.get("executable"):
            executables[event["target"]["name"]] = Path(event["executable"])
    if cargo.returncode:
        sys.exit(f"The mutated source in {TREE} does not compile.")
    return executables
