"""Writes all mutants into the source at once, each behind a switch.

A site is a piece of the source, with what the mutant inserts between « and ». The rest must occur
exactly once in its file, white space aside. Since nothing is removed, mutants can share a place.
Inserted code has three more words:

    ON        whether this mutant is switched on; `.max(ON)` after a condition is `|| ON`
    SHORT(w)  the weight or weights, cut to 64 bits when it is
    SAME(w)   the weights, all replaced by the first when it is
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


@dataclass(frozen=True)
class Test:
    crate: str
    # The name of an integration test, or "lib" for the crate's unit tests.
    binary: str
    # The end of its path.
    name: str

    def __str__(self) -> str:
        return f"{self.crate}/{self.binary} {self.name}"


@dataclass(frozen=True)
class Mutant:
    name: str
    # From `crates`, and without `src`.
    file: str
    site: str
    test: Test
    # Why no verdict depends on the check. The test must then pass without it.
    redundant: str | None = None

    @property
    def crate(self) -> str:
        return self.file.partition("/")[0]

    @property
    def path(self) -> Path:
        return Path("crates", self.file.replace("/", "/src/", 1))


class Stale(Exception):
    """The list no longer fits the source."""


def insertions(mutant: Mutant, source: str) -> Iterator[tuple[int, str]]:
    """Each piece of code that the mutant inserts, with its offset."""
    offsets = [offset for offset, character in enumerate(source) if not character.isspace()]
    dense = "".join(source.split())
    parts = re.split("[«»]", mutant.site)
    kept = ["".join(part.split()) for part in parts[::2]]
    found = [match.start() for match in re.finditer(f"(?={re.escape(''.join(kept))})", dense)]
    if len(found) != 1:
        raise Stale(f"its site occurs {len(found)} times in {mutant.path}")

    start = place = found[0]
    for before, code in zip(kept, parts[1::2], strict=False):
        place += len(before)
        code = re.sub(
            r"\b(SHORT|SAME)\(", lambda word: f"sigsieve_arith::spoil::{word[0].lower()}ON, ", code
        )
        code = re.sub(r"\bON\b", f'crate::is_mutant("{mutant.name}")', code)
        # It stays next to the site's own text, and so out of any comment around that.
        yield offsets[place] if place == start else offsets[place - 1] + 1, f" {code} "


def faults(mutants: Sequence[Mutant]) -> Iterator[str]:
    """What is wrong with the list, as far as that shows without a build."""
    words = {
        crate: {
            word
            for path in (ROOT / "crates" / crate).rglob("*.rs")
            for word in re.findall(r"\w+", path.read_text("utf-8"))
        }
        for crate in {mutant.test.crate for mutant in mutants}
    }
    names = [mutant.name for mutant in mutants]
    for mutant in mutants:
        try:
            if not list(insertions(mutant, (ROOT / mutant.path).read_text("utf-8"))):
                yield f"{mutant.name}: it inserts nothing"
        except (Stale, FileNotFoundError) as error:
            yield f"{mutant.name}: {error}"
        if mutant.test.name.split("::")[-1] not in words[mutant.test.crate]:
            yield f"{mutant.name}: there is no test {mutant.test}"
        if names.count(mutant.name) > 1:
            yield f"{mutant.name}: another mutant has this name"


def mutated_files(mutants: Sequence[Mutant]) -> dict[Path, str]:
    """The text of each file that differs from the product's. Lines keep their numbers."""
    edits: dict[Path, list[tuple[int, str]]] = defaultdict(list)
    for mutant in mutants:
        edits[mutant.path] += insertions(mutant, (ROOT / mutant.path).read_text("utf-8"))

    appended = [(crate, "switch.rs") for crate in {mutant.crate for mutant in mutants}]
    for crate, helper in [*appended, ("arith", "spoil.rs")]:
        library = Path("crates", crate, "src/lib.rs")
        end = len((ROOT / library).read_text("utf-8"))
        edits[library].append((end, (HERE / helper).read_text("utf-8")))

    files = {}
    for path, own in edits.items():
        text = (ROOT / path).read_text("utf-8")
        # From the end, so that offsets stay right. Code for one place keeps the order of the list.
        for offset, code in sorted(own, key=lambda edit: edit[0])[::-1]:
            text = text[:offset] + code + text[offset:]
        files[path] = text
    return files
