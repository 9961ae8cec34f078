"""Takes out, one at a time, each check that soundness rests on, and expects a test to fail.

The mutants of tests/mutants/checks.py are compiled together into a copy of the source, and a
variable of the environment switches one on. Each one's test must first pass with all of them off.
"""

import argparse
import functools
import os
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from checks import MUTANTS
from mutation import Mutant, Test, faults
from scratch import TREE, build, cargo_target, write_tree

TIMEOUT_SECONDS = 300


class Inconclusive(Exception):
    """A test neither passed nor failed."""


@dataclass(frozen=True)
class Runner:
    executable: Path
    test: Test

    def _call(self, arguments: list[str], mutant: str = "") -> str:
        try:
            return subprocess.run(
                [self.executable, *arguments],
                cwd=TREE / "crates" / self.test.crate,
                env=os.environ | {"SIGSIEVE_MUTANT": mutant, "RUST_BACKTRACE": "0"},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=TIMEOUT_SECONDS,
                check=False,
            ).stdout
        except subprocess.TimeoutExpired:
            raise Inconclusive(f"{self.test} has timed out") from None

    def failure(self, mutant: str = "") -> str | None:
        """Where the test panics, unless it passes."""
        paths = re.findall(rf"^((?:.*::)?{self.test.name}): test$", self._call(["--list"]), re.M)
        if len(paths) != 1:
            raise Inconclusive(f"{self.test} names {len(paths)} tests")
        output = self._call(["--exact", *paths], mutant)
        if "test result: ok. 1 passed" in output:
            return None
        panic = re.search(r"panicked at (\S+?:\d+)", output)
        if not panic or "test result: FAILED. 0 passed; 1 failed" not in output:
            raise Inconclusive(f"{self.test} has no result:\n{output}")
        return panic[1]


def judge(mutant: Mutant, failure: Callable[[str], str | None]) -> tuple[bool, str]:
    """Whether the mutant fares as it is listed, and how it fares."""
    if place := failure(""):
        return False, f"BROKEN: {mutant.test} fails with no mutant on, at {place}"
    place = failure(mutant.name)
    if mutant.redundant is None:
        return (True, f"killed at {place}") if place else (False, f"SURVIVED {mutant.test}")
    if place:
        return False, f"NOT REDUNDANT: killed at {place}"
    return True, f"redundant: {mutant.redundant}"


def main() -> int:
    parser = argparse.ArgumentParser(prog=".ci/mutants", description=__doc__)
    parser.add_argument("prefix", nargs="*", help="run only the mutants whose names start so")
    parser.add_argument(
        "--sites", action="store_true", help="only check that each site and test is still there"
    )
    arguments = parser.parse_args()

    if stale := list(faults(MUTANTS)):
        print("tests/mutants/checks.py does not fit the source:", *stale, sep="\n  ")
        return 1
    if arguments.sites:
        print(f"The sites and tests of all {len(MUTANTS)} mutants are there.")
        return 0
    prefixes = tuple(arguments.prefix or [""])
    chosen = [mutant for mutant in MUTANTS if mutant.name.startswith(prefixes)]
    if not chosen:
        parser.error("no mutant has such a name")

    write_tree(MUTANTS)
    executables = build(mutant.test for mutant in chosen)
    runners = {m.test: Runner(executables[cargo_target(m.test)], m.test) for m in chosen}
    # Mutants share tests, and one run with all of them off is enough.
    failures = {test: functools.cache(runner.failure) for test, runner in runners.items()}
    wrong = 0
    for mutant in chosen:
        try:
            is_right, outcome = judge(mutant, failures[mutant.test])
        except Inconclusive as error:
            is_right, outcome = False, f"INCONCLUSIVE: {error}"
        print(f"{mutant.name:36} {outcome}", flush=True)
        wrong += not is_right
    print(f"{len(chosen) - wrong} of {len(chosen)} mutants fare as they are listed.")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
