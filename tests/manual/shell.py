"""Runs a page's commands in one folder."""

import os
import re
import signal
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from commands import Command
from pages import ROOT

ADDRESS = "127.0.0.1:8420"
CARGO_RUN = re.compile(r"cargo run(?: --release| --locked| --quiet)* --(?= )")
BASH = ("bash", "-o", "pipefail", "-c")


@dataclass
class Shell:
    folder: Path
    variables: dict[str, str]
    runs_slow: bool
    jobs: ExitStack = field(default_factory=ExitStack)
    address: str = "127.0.0.1:0"
    """Stands in for the manual's address: any free port, and then the one that the service took."""

    def run(self, command: Command) -> None:
        if not self.runs_slow:
            for call in command.calls:
                if call[:2] == ["cargo", "run"]:
                    _find_the_program(call)
            command = Command(CARGO_RUN.sub("sigsieve", command.line), command.shown)
        if command.is_suite:
            # These run this test, or stand beside it.
            assert os.access(ROOT / command.calls[0][0], os.X_OK), f"no script: {command.line}"
        elif command.is_slow and not self.runs_slow:
            for call in command.calls:
                self._parse(call)
        elif command.is_background:
            self._start(command)
        else:
            self._finish(command)

    def _finish(self, command: Command) -> None:
        done = self._capture(*BASH, command.line.replace(ADDRESS, self.address))
        out, err = done.stdout, done.stderr
        account = f"`{command.line}` exits with {done.returncode}, and prints:\n{out}{err}"
        assert done.returncode == command.status, account
        # A page may leave out standard error.
        assert any(map(command.fits, (out, out + err, err + out))), account

    def _start(self, command: Command) -> None:
        """Waits for the lines that the page shows. The job is stopped at the page's end."""
        assert command.shown, f"`{command.line}` needs a line of output to wait for"
        line = command.line.replace(ADDRESS, self.address).rpartition("&")[0]
        output = self.jobs.enter_context(self._job(line))
        printed = "".join(next(output, "") for one in command.shown.splitlines() if one != "…")
        if listening := re.search(r"127\.0\.0\.1:\d+", printed):
            self.address = listening[0]
        assert command.fits(printed.replace(self.address, ADDRESS)), f"`{line}` prints:\n{printed}"

    @contextmanager
    def _job(self, line: str) -> Iterator[Iterator[str]]:
        with subprocess.Popen(
            [*BASH, line],
            cwd=self.folder,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        ) as job:
            try:
                yield iter(job.stdout or ())
            finally:
                os.killpg(job.pid, signal.SIGTERM)

    def _parse(self, call: list[str]) -> None:
        """Both programs refuse a wrong flag or value before they get to `--help`."""
        if call[0] not in ("sigsieve", "cargo"):
            return
        own = call[: call.index("--")] if "--" in call else call
        done = self._capture(*own, "--help")
        assert done.returncode == 0, f"`{' '.join(call)}` does not parse:\n{done.stderr}"
        lock = (ROOT / "Cargo.lock").read_text()
        for package in re.findall(r" (?:-p|--package) (\S+)", " ".join(own)):
            assert f'name = "{package}"' in lock, f"there is no package {package}"

    def _capture(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            arguments, cwd=self.folder, env=self.variables, input="", capture_output=True, text=True
        )


def _find_the_program(cargo_run: list[str]) -> None:
    """Cargo chooses what to run before it first calls the compiler, which here stops it."""
    variables = os.environ | {"RUSTC": "/no/compiler"}
    done = subprocess.run(cargo_run, cwd=ROOT, env=variables, capture_output=True, text=True)
    assert "/no/compiler" in done.stderr, f"Cargo finds no one program to run:\n{done.stderr}"
