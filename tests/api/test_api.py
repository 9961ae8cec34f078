"""The public interface of the `sigsieve` crate is the recorded one, and shows nothing internal."""

import difflib
import os
import shutil
import subprocess
from pathlib import Path

import listing
import pytest

RECORD = Path(__file__).parent / "sigsieve.txt"
PREFACE = """\
The public interface of the crate `sigsieve`, with all its features. It may only grow.
To record it again: SIGSIEVE_WRITE_API=1 ./test tests/api

"""


@pytest.fixture(scope="module")
def today(tmp_path_factory: pytest.TempPathFactory) -> listing.Listing:
    # The program turns on every feature of the library that was built with it.
    program = shutil.which("sigsieve")
    assert program, "./test builds the program, and puts it on the PATH"
    library = Path(program).with_name("libsigsieve.rlib")
    return listing.of_library(library, tmp_path_factory.mktemp("rustdoc"))


def test_the_interface_is_the_recorded_one(today: listing.Listing) -> None:
    text = PREFACE + today.text.rstrip() + "\n"
    if "SIGSIEVE_WRITE_API" in os.environ:
        RECORD.write_text(text)
    old, new = RECORD.read_text().splitlines(), text.splitlines()
    if changes := "\n".join(difflib.unified_diff(old, new, "recorded", "today", lineterm="")):
        pytest.fail(f"{PREFACE}{changes}", pytrace=False)


def test_users_can_name_every_type_in_it(today: listing.Listing) -> None:
    assert today.unnameable() == set()


def test_the_listing_shows_each_kind_of_item_and_finds_a_leak(tmp_path: Path) -> None:
    """If a new rustdoc makes this fail, mend the listing, and leave the record as it is."""
    specimen = RECORD.with_name("specimen.rs")
    command = ["rustc", "--edition=2024", "--crate-type=lib", "--crate-name=sigsieve"]
    subprocess.run([*command, f"--out-dir={tmp_path}", specimen], check=True)
    found = listing.of_library(tmp_path / "libsigsieve.rlib", tmp_path / "pages")
    assert found.text.rstrip() == specimen.with_suffix(".txt").read_text().rstrip()
    assert found.unnameable() == {"Leak"}
