"""The commands of a shell block, and what the page says that each does."""

import itertools
import re
import shlex
from dataclasses import dataclass

from pages import Block

BUILD_TOOLS = ("cargo", "cmake", "java", "mvn", "pip")
SUITES = ("./test", ".ci/", "bindings/java/test")


@dataclass(frozen=True)
class Command:
    line: str
    shown: str | None
    """Its output, if the block shows outputs."""

    @property
    def status(self) -> int:
        stated = re.search(r"#.*\bexits with (\d)", self.line)
        return int(stated[1]) if stated else 0

    @property
    def calls(self) -> list[list[str]]:
        """Each program in it with its arguments, without variables and redirections."""
        lexer = shlex.shlex(self.line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        parts = itertools.groupby(lexer, lambda word: word in ("|", "||", "&", "&&", ";"))
        return [_call(list(words)) for is_operator, words in parts if not is_operator]

    @property
    def is_background(self) -> bool:
        return re.search(r"\s&\s*(#.*)?$", self.line) is not None

    @property
    def is_suite(self) -> bool:
        return self.calls[0][0].startswith(SUITES)

    @property
    def is_slow(self) -> bool:
        return any(map(_is_slow, self.calls))

    def fits(self, printed: str) -> bool:
        """Whether that is what the page shows. `…` is any text in a line, or alone any lines."""
        if self.shown is None:
            return True
        pattern = "".join(
            r"(?:.*\n)*" if line == "…" else ".*".join(map(re.escape, line.split("…"))) + r"\n"
            for line in _lines(self.shown)
        )
        return re.fullmatch(pattern, "".join(f"{line}\n" for line in _lines(printed))) is not None


def commands_of(block: Block) -> list[Command]:
    text = block.text.replace("\\\n", "")
    if block.language == "sh":
        return [Command(line, None) for line in _lines(text) if line and line[0] != "#"]
    if block.language != "console":
        return []
    above, *steps = re.split(r"^\$ ", text, flags=re.MULTILINE)
    assert not above, f"{block.place}: a console block starts with `$ `"
    return [Command(*step.split("\n", 1)) for step in steps]


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().splitlines()]


def _call(words: list[str]) -> list[str]:
    called = itertools.dropwhile(re.compile(r"\w+=").match, words)
    return list(itertools.takewhile(lambda word: word not in ("<", ">", ">>"), called))


def _is_slow(call: list[str]) -> bool:
    is_benchmark = call[:2] == ["sigsieve", "bench"] or any("benchmark/" in word for word in call)
    return is_benchmark or call[0] in BUILD_TOOLS
