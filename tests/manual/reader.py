"""Does what a page says, block by block. CONTRIBUTING.md has the rules."""

import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path

import pytest
import rust
from commands import Command, commands_of
from pages import ROOT, Block, Page
from shell import Shell

NOTES = {"excerpt of", "figure", "file", "given", "run by"}


def has_slow_parts(page: Page) -> bool:
    return any(
        rust.is_of_the_lab(block) or any(command.is_slow for command in commands_of(block))
        for block in page.blocks()
    )


class Reader:
    def __init__(self, shell: Shell, rust_program: Callable[[], Path]) -> None:
        self._shell, self._rust_program = shell, rust_program
        self._scope: dict[str, object] = {}
        self._unused_files: set[str] = set()

    def follow(self, page: Page) -> None:
        with self._shell.jobs, pytest.MonkeyPatch.context() as patch:
            patch.chdir(self._shell.folder)
            patch.setattr(sys, "path", [os.getcwd(), *sys.path])
            for block in page.blocks():
                print(block.place)
                self._follow(page, block)
        assert not self._unused_files, f"no command of {page} uses {self._unused_files}"

    def _follow(self, page: Page, block: Block) -> None:
        notes = block.notes
        assert notes.keys() <= NOTES, f"{block.place} has an unknown note"
        if "given" in notes:
            self._shell.run(Command(notes["given"], None))
        if "file" in notes:
            (self._shell.folder / notes["file"]).write_text(block.text)
            self._unused_files.add(notes["file"])
        if "excerpt of" in notes:
            whole = (ROOT / notes["excerpt of"]).read_text()
            assert _squeezed(block.text) in _squeezed(whole), f"{block.place} is no excerpt"
        if "run by" in notes:
            test = (ROOT / notes["run by"]).read_text()
            assert page.path.name in test, f"{notes['run by']} does not read {page}"
        if notes.keys() <= {"given"}:
            self._run(block)

    def _run(self, block: Block) -> None:
        match block.language:
            case "sh" | "console":
                for command in commands_of(block):
                    self._shell.run(command)
                    self._unused_files -= {word for call in command.calls for word in call}
            case "python":
                exec(compile(block.text, block.place, "exec"), self._scope)
            case "rust" if rust.is_of_the_lab(block):
                self._run_in_the_lab(block)
            case "rust":
                self._shell.run(Command(shlex.join([str(self._rust_program()), block.place]), None))
            case _:
                raise AssertionError(f"nothing runs {block.place}: see CONTRIBUTING.md#the-manual")

    def _run_in_the_lab(self, block: Block) -> None:
        example = self._shell.folder / "crates/lab/examples/manual.rs"
        example.parent.mkdir(parents=True, exist_ok=True)
        example.write_text(rust.with_main(block))
        self._shell.run(Command("cargo run --release -p sigsieve-lab --example manual", None))


def _squeezed(text: str) -> str:
    return "".join(text.split())
