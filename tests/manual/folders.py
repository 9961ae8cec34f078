"""The folders in which a page is run. Each looks like the root of a clone."""

import os
import shutil
import subprocess
import venv
from pathlib import Path

from pages import ROOT
from shell import Shell

PROGRAMS = Path(shutil.which("sigsieve") or "target/debug/sigsieve").parent


def quick_shell(home: Path) -> Shell:
    """The build under test stands in for the release build."""
    folder = home / "sigsieve"
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "bindings").symlink_to(ROOT / "bindings")
    (folder / "target").mkdir()
    (folder / "target/release").symlink_to(PROGRAMS)
    return Shell(folder, _variables(), runs_slow=False)


def slow_shell(home: Path) -> Shell:
    """A fresh clone with the work in progress, and empty places to install to.

    All pages must use one `home`, so that they share their builds.
    """
    clone, tools, target = home / "sigsieve", home / "tools", PROGRAMS.parent / "manual"
    shutil.rmtree(home, ignore_errors=True)
    _clone(clone)
    target.mkdir(exist_ok=True)
    (clone / "target").symlink_to(target)
    venv.create(tools, with_pip=True)
    variables = _variables() | {
        "PATH": f"{tools}/bin:{clone}/target/release:{os.environ['PATH']}",
        "CARGO_INSTALL_ROOT": str(tools),
        "CARGO_TARGET_DIR": str(target),
        "CARGO_TERM_QUIET": "true",
        # These shorten each build.
        "CARGO_PROFILE_RELEASE_LTO": "off",
        "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "16",
    }
    variables.pop("PYTHONPATH", None)
    subprocess.run(["cargo", "build", "--release"], cwd=clone, env=variables, check=True)
    return Shell(clone, variables, runs_slow=True)


def _clone(clone: Path) -> None:
    """Files keep their times, which Cargo goes by."""
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, clone], check=True)
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines():
        if (ROOT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, clone / name)


def _variables() -> dict[str, str]:
    variables = {name: value for name, value in os.environ.items() if name != "SIGSIEVE_TOKEN"}
    return variables | {"no_proxy": f"127.0.0.1,{os.environ.get('no_proxy', '')}"}
