"""The manual's pages, as their blocks, links, anchors and spans of code."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

ROOT = Path(__file__).parents[2]
NOTE = re.compile(r"<!--\s*(.+?)(?::\s+(.*?))?\s*-->", re.DOTALL)


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    text: str
    notes: dict[str, str]
    """The comments `<!-- name: value -->` just above it."""


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._tokens = MarkdownIt("commonmark").enable("table").parse(path.read_text())

    def __str__(self) -> str:
        return self.path.name

    def blocks(self) -> Iterator[Block]:
        notes: dict[str, str] = {}
        for token in self._tokens:
            if token.type in ("fence", "code_block") and token.map:
                yield Block(f"{self}:{token.map[0] + 1}", token.info, token.content, notes)
            is_html = token.type == "html_block"
            notes = notes | dict(NOTE.findall(token.content)) if is_html else {}

    def spans(self) -> Iterator[str]:
        return (token.content for token in self._inline() if token.type == "code_inline")

    def links(self) -> Iterator[str]:
        """The targets of links and images, in Markdown or in HTML."""
        for token in (*self._tokens, *self._inline()):
            yield from (str(token.attrs[name]) for name in ("href", "src") if name in token.attrs)
            if token.type.startswith("html"):
                yield from re.findall(r'(?:href|src|srcset)="(.*?)"', token.content)

    def anchors(self) -> Iterator[str]:
        """The names that GitHub gives its headings."""
        seen: Counter[str] = Counter()
        for opening, heading in zip(self._tokens, self._tokens[1:], strict=False):
            if opening.type == "heading_open":
                title = "".join(part.content for part in heading.children or [])
                name = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
                yield f"{name}-{seen[name]}" if seen[name] else name
                seen[name] += 1

    def _inline(self) -> Iterator[Token]:
        return (child for token in self._tokens for child in token.children or [])


PAGES = [Page(path) for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])]
