"""Every block of every page does what the page says."""

import functools
from collections.abc import Callable
from pathlib import Path

import pytest
import rust
from folders import quick_shell, slow_shell
from pages import PAGES, Page
from reader import Reader, has_slow_parts


@pytest.fixture(scope="session")
def rust_program(tmp_path_factory: pytest.TempPathFactory) -> Callable[[], Path]:
    """It is built on first use, so that a fault in it fails only pages with Rust."""
    blocks = [block for page in PAGES for block in page.blocks() if block.language == "rust"]
    blocks = [block for block in blocks if not rust.is_of_the_lab(block)]
    return functools.cache(lambda: rust.build(blocks, tmp_path_factory.mktemp("rust")))


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_the_page(page: Page, tmp_path: Path, rust_program: Callable[[], Path]) -> None:
    Reader(quick_shell(tmp_path), rust_program).follow(page)


@pytest.mark.slow
@pytest.mark.timeout(2 * 3600)
@pytest.mark.parametrize("page", [page for page in PAGES if has_slow_parts(page)], ids=str)
def test_the_page_with_its_builds_and_benchmarks(
    page: Page, tmp_path_factory: pytest.TempPathFactory, rust_program: Callable[[], Path]
) -> None:
    Reader(slow_shell(tmp_path_factory.getbasetemp() / "home"), rust_program).follow(page)


WRONG_PAGES = {
    "    sigsieve schemes\n": "nothing runs",
    "- ```json\n  {}\n  ```": "nothing runs",
    "<!-- figure -->\nText.\n\n```text\nx\n```": "nothing runs",
    "<!-- skip -->\n```sh\ntrue\n```": "unknown note",
    "```sh\nfalse | true\n```": "exits with 1",
    "```sh\ntrue # exits with 1\n```": "exits with 0",
    "```sh\n.ci/none\n```": "no script",
    "```sh\nsigsieve bench attack --seconds 0\n```": "does not parse",
    "```sh\ncargo build -p sigsieve-none\n```": "no package",
    "```sh\ncargo run -p sigsieve\n```": "no one program",
    "```sh\ncargo run --release -- verify none.jsonl\n```": "exits with 2",
    "```console\n$ echo a\n```": "prints",
    "```console\n$ echo a; echo b\na…\n```": "prints",
    "```console\n$ echo a &\nb\n```": "prints",
    "```python\nassert False, 'it ran'\n```": "it ran",
    "<!-- file: main.c -->\n```c\n```": "no command",
    "<!-- excerpt of: examples/poll.sh -->\n```sh\nnot in it\n```": "no excerpt",
    "<!-- run by: examples/poll.sh -->\n```java\n```": "does not read",
}


@pytest.mark.parametrize(("text", "cause"), WRONG_PAGES.items())
def test_a_wrong_page_fails(
    text: str, cause: str, tmp_path: Path, rust_program: Callable[[], Path]
) -> None:
    (tmp_path / "wrong.md").write_text(text)
    with pytest.raises(AssertionError, match=cause):
        Reader(quick_shell(tmp_path), rust_program).follow(Page(tmp_path / "wrong.md"))
