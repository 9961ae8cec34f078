"""Lists the public items of the `sigsieve` crate, from the pages that rustdoc makes of it.

rustdoc's JSON would need a nightly toolchain, and leaves out what a crate re-exports from another.
Its pages have every declaration as Rust, and link each type that a user can name. They lack the
`Item` of a returned `impl ExactSizeIterator`.
"""

import html
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

FACADE = "facade"
DECLARATION = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.DOTALL)
SECTION = re.compile(r'<h2 id="([\w-]+)" class="[^"]*section-header')
HEADER = re.compile(r'<h([34]) class="code-header">(.*?)</h\1>', re.DOTALL)
LINK = re.compile(r'<a [^>]*?title="(?:struct|enum|trait|type) ([\w:]+)"[^>]*>(\w+)</a>')
MARKUP = re.compile(r"</?(?:a|code|details|div|span|summary|wbr)\b[^>]*>")
# The other automatic traits come and go with the compiler's version.
AUTOMATIC = re.compile(r"impl(<.*?>)? !?(Send|Sync) for ")
# Names that several modules of the standard library have.
AMBIGUOUS = {"Error", "Write"}


@dataclass
class Listing:
    """The text of the listing, and the types and traits in it that users can name."""

    text: str = ""
    linked: set[str] = field(default_factory=set)

    def unnameable(self) -> set[str]:
        """The types and traits of dependencies and of internal crates that the signatures use."""
        defined = r"^# .*|\b(?:struct|enum|trait) \w+|^ +[A-Z]\w*|: Sealed\b"
        # Not a type's parameters, nor the names of constants and associated types.
        used = r"(?<![\w:])(?:[a-z]\w*::)*[A-Z]\w+\b(?! =|:)"
        names = re.findall(used, re.sub(defined, "", self.text, flags=re.MULTILINE))
        return set(names) - self.linked - {"Self"}

    def _qualified(self, link: re.Match[str]) -> str:
        crate, *modules, name = link[1].split("::")
        if crate == FACADE:
            name = "::".join([*modules, name])
        elif name in AMBIGUOUS:
            name = f"{modules[0]}::{name}"
        self.linked.add(name)
        return name

    def _code(self, markup: str) -> str:
        """Rust on one line, whatever rustdoc's layout."""
        markup = re.sub(r"<summary.*?</summary>|<a [^>]*tooltip.*?</a>", "", markup)
        markup = re.sub(r'(?=<div class="where")|(?<=</div>)', " ", markup)
        text = html.unescape(MARKUP.sub("", LINK.sub(self._qualified, markup)))
        text = " ".join(re.sub(r"// .*", "", text).split())
        # Of another crate's `impl Trait<Item: Bound>`, rustdoc repeats the bound as a clause.
        text = re.sub(r" where <impl .*", "", text).replace(" : ", ": ")
        return text.replace(" ;", ";").replace("( ", "(").replace(", )", ")").removesuffix(",")

    def _declaration(self, markup: str) -> list[str]:
        code = self._code(markup)
        if code.endswith("{ /* private fields */ }"):
            return [code]
        head, _, body = code.removesuffix("}").partition(" {")
        members = _split(body, ";}" if " trait " in head else ",")
        return [head, *(f"    {member}" for member in members)]

    def _implementations(self, section: str, markup: str) -> list[str]:
        """Sorted lines. What a trait's methods look like is the trait's to say."""
        lines, parent = [], ""
        for level, header in HEADER.findall(markup):
            if level == "3":
                parent = self._code(header)
                is_stable = section != "synthetic-implementations" or AUTOMATIC.match(parent)
                if is_stable and "Structural" not in parent:
                    lines.append(parent)
            elif section == "implementations" or header.startswith("type "):
                lines.append(f"{parent}\n    {self._code(header)}")
        return [line.rpartition("\n")[2] for line in sorted(set(lines), key=str.splitlines)]

    def add(self, path: str, page: str) -> None:
        declaration = DECLARATION.search(page)
        assert declaration, f"rustdoc's page of {path} has a new layout"
        lines = [f"# {path}", *self._declaration(declaration[1])]
        _, *sections = SECTION.split(page)
        for section, markup in zip(sections[::2], sections[1::2], strict=True):
            is_listed = section.endswith("implementations") or section == "foreign-impls"
            if is_listed and section != "blanket-implementations":
                lines += self._implementations(section, markup)
        self.text += "\n".join(_with_plain_traits_joined(lines)) + "\n\n"


def _split(body: str, ends: str) -> list[str]:
    """Cuts after each of these characters that is in no brackets."""
    members, depth = [""], 0
    for token in re.findall(r"->|.", body):
        depth += (token in "([{<") - (token in ")]}>")
        members[-1] += token
        if token in ends and depth == 0:
            members.append("")
    return [member.strip(" ,") for member in members if member.strip()]


def _with_plain_traits_joined(lines: list[str]) -> list[str]:
    """Puts the likes of `impl Clone for T` on one line."""
    kept, traits = [], dict[str, list[str]]()
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        plain = re.fullmatch(r"impl(?:<'a>)? (!?[\w:]+) for ([\w:]+(?:<'a>)?)", line)
        if plain and not following.startswith(" "):
            traits.setdefault(plain[2], []).append(plain[1])
        else:
            kept.append(line)
    return kept + [f"impl {', '.join(names)} for {owner}" for owner, names in traits.items()]


def of_library(library: Path, scratch: Path) -> Listing:
    """Documents a crate that re-exports the built one, so that nothing is compiled again."""
    command = ["rustdoc", "-", "--edition=2024", f"--crate-name={FACADE}", f"--out-dir={scratch}"]
    command += [f"--extern=sigsieve={library}", f"-L{library.parent / 'deps'}"]
    subprocess.run(command, input="pub use sigsieve::*;", text=True, check=True)

    pages = {}
    for file in (scratch / FACADE).rglob("*.*.html"):
        modules = file.relative_to(scratch / FACADE).parent.parts
        pages[modules, file.name.split(".")[1]] = file.read_text()
    listing = Listing()
    for (modules, name), page in sorted(pages.items()):
        # A page at an item's private path only leads to the public one.
        if 'http-equiv="refresh"' not in page:
            listing.add("::".join(["sigsieve", *modules, name]), page)
    return listing
