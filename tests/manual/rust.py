"""Builds the manual's blocks of Rust."""

import subprocess
from pathlib import Path

from folders import PROGRAMS
from pages import Block


def is_of_the_lab(block: Block) -> bool:
    return block.language == "rust" and "sigsieve_lab" in block.text


def with_main(block: Block) -> str:
    if "fn main(" in block.text:
        return block.text
    return f"fn main() -> Result<(), Box<dyn std::error::Error>> {{\n{block.text}Ok(())\n}}\n"


def build(blocks: list[Block], folder: Path) -> Path:
    """One program that runs the block whose place it is given. Linking is most of the cost."""
    modules, arms = "", ""
    for number, block in enumerate(blocks):
        # Errors name this file.
        file = f"{block.place.replace(':', '-')}.rs"
        run = "pub fn run() -> std::process::ExitCode { std::process::Termination::report(main()) }"
        (folder / file).write_text(f"{with_main(block)}{run}\n")
        modules += f'#[path = "{file}"] mod block{number};\n'
        arms += f'"{block.place}" => block{number}::run(),\n'
    choice = f"match &*std::env::args().nth(1).unwrap() {{\n{arms}_ => unreachable!(),\n}}"
    (folder / "main.rs").write_text(f"{modules}fn main() -> std::process::ExitCode {{{choice}}}\n")
    library = [f"-L{PROGRAMS}/deps", f"--extern=sigsieve={PROGRAMS}/libsigsieve.rlib"]
    flags = ["--edition=2024", "-Dwarnings", "-Cstrip=debuginfo", f"--out-dir={folder}"]
    subprocess.run(["rustc", *flags, *library, folder / "main.rs"], check=True)
    return folder / "main"
