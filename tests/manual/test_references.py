"""What the pages point to is there, and what the program has is in the pages."""

import functools
import re
import subprocess

import pytest
from pages import PAGES, ROOT, Page

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
# Cargo's, the benchmark's, and the two of AutoBatch's that the help hides.
FLAGS_ELSEWHERE = {"--features", "--no-default-features", "--workloads", "--print", "--query"}
ANCHORS = {page.path.resolve(): set(page.anchors()) for page in PAGES}
MANUAL = "\n".join(page.path.read_text() for page in PAGES)
each_page = pytest.mark.parametrize("page", PAGES, ids=str)


@functools.cache
def flags_by_command(*command: str) -> dict[tuple[str, ...], set[str]]:
    """Of this command, and of all below it."""
    text = subprocess.check_output(["sigsieve", *command, "-h"], text=True)
    flags = {command: set(re.findall(r"^ {2,6}(?:-\w, )?(--[a-z-]+)", text, re.MULTILINE))}
    listed = text.partition("Commands:\n")[2].partition("\n\n")[0]
    for name in set(re.findall(r"^  (\S+)", listed, re.MULTILINE)) - {"help"}:
        flags |= flags_by_command(*command, name)
    return flags


def all_flags() -> set[str]:
    return set().union(*flags_by_command().values())


@each_page
def test_links_lead_somewhere(page: Page) -> None:
    for link in page.links():
        if "://" not in link:
            file, _, anchor = link.partition("#")
            target = page.path.parent / file if file else page.path
            assert target.exists(), link
            assert not anchor or anchor in ANCHORS[target.resolve()], link


def test_the_readme_leads_to_every_page_and_a_page_to_every_picture() -> None:
    def linked(page: Page) -> set[object]:
        return {(page.path.parent / link.partition("#")[0]).resolve() for link in page.links()}

    readme = Page(ROOT / "README.md")
    assert not {page.path.resolve() for page in PAGES} - linked(readme) - {readme.path.resolve()}
    assert not {path.resolve() for path in ROOT.glob("docs/*.svg")}.difference(*map(linked, PAGES))


def test_the_source_names_pages_that_exist() -> None:
    search = ["git", "grep", "-ohE", r"\bdocs/[a-z0-9-]+\.md"]
    for name in set(subprocess.check_output(search, cwd=ROOT, text=True).split()):
        assert (ROOT / name).exists(), name


@each_page
def test_paths_in_the_text_exist(page: Page) -> None:
    path = re.compile(r"(?<![\w/])(?:\.ci|bindings|crates|docs|examples|tests)/[\w./-]+")
    for name in path.findall(" ".join(page.spans())):
        assert (ROOT / name).exists(), name


@each_page
def test_flags_in_the_text_exist(page: Page) -> None:
    for span in page.spans():
        if span.startswith("--"):
            assert set(FLAG.findall(span)) <= all_flags() | FLAGS_ELSEWHERE, span
        elif named := re.match(r"sigsieve((?: [a-z][a-z-]*\b)+)", span):
            words = tuple(named[1].split())
            command = words[:2] if words[0] in ("bench", "group") else words[:1]
            assert command in flags_by_command(), span
            assert set(FLAG.findall(span)) <= flags_by_command()[command], span


def test_every_command_and_flag_is_in_the_manual() -> None:
    missing = all_flags() - set(FLAG.findall(MANUAL))
    assert not missing
    for *_, name in filter(None, flags_by_command()):
        assert re.search(rf"(`|sigsieve |group |bench |weak ){name}[` \n]", MANUAL), name


def test_the_reasons_are_the_engines() -> None:
    source = (ROOT / "crates/engine/src/verdict.rs").read_text()
    section = (ROOT / "docs/formats.md").read_text().split("\n## Reasons")[1].split("\n## ")[0]
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE))
    codes = re.findall(r'^ +\w+ = "(.+)",$', source, re.MULTILINE)
    assert sorted(re.findall("`(.+?)`", first_cells)) == sorted(codes)
