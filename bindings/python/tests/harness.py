"""Records to test with, and the program as the judge of their verdicts."""

import functools
import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]
P256 = "ecdsa-p256-sha256"
BYTE_FIELDS = ("key", "message", "signature", "digest", "point")


def program(*arguments, stdin=b"", statuses=(0,)):
    done = subprocess.run(["sigsieve", *map(str, arguments)], input=stdin, capture_output=True)
    assert done.returncode in statuses, done.stderr.decode()
    return done.stdout


def python(source, *arguments, **options):
    """Starts a script in a new interpreter."""
    command = [sys.executable, "-c", source, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)


@functools.cache
def _sample(arguments):
    return program("sample", *arguments)


def sample(scheme, count, bad=0, signers=2):
    """Records in hex. The ids of the bad ones start with `bad-`."""
    text = _sample(("--scheme", scheme, "--count", count, "--bad", bad, "--signers", signers))
    return [json.loads(line) for line in text.splitlines()]


def expected(records):
    return ["invalid" if one["id"].startswith("bad-") else "valid" for one in records]


def jsonl(records):
    return "".join(json.dumps(one, default=bytes.hex) + "\n" for one in records).encode()


def judged(records, *flags):
    """What the program's plain method says of the records as JSON."""
    command = ("verify", "--json", "--format", "jsonl", "--method", "each", *flags)
    lines = map(json.loads, program(*command, stdin=jsonl(records), statuses=(0, 1)).splitlines())
    return [(one["verdict"], one.get("reason"), one.get("detail")) for one in lines]


def triples(verdicts):
    return [(one.verdict, one.reason, one.detail) for one in verdicts]


def names(verdicts):
    return [one.verdict for one in verdicts]


def decoded(record):
    """With bytes wherever the record has hex."""

    def decode(value):
        if isinstance(value, list):
            return list(map(decode, value))
        is_hex = isinstance(value, str) and re.fullmatch("([0-9a-f]{2})*", value)
        return bytes.fromhex(value) if is_hex else value

    fields = (*BYTE_FIELDS, "keys", "messages")
    return {name: decode(value) if name in fields else value for name, value in record.items()}


def mixed():
    """Good and bad records of each family, with hints, lists and contexts among them."""
    schemes = {P256: 30, "ecdsa-secp256k1-sha256": 8, "bls-g1-basic": 8, "bls-g2-aug": 4}
    schemes |= {"chp": 3, "cha-cheon": 3, "cyh": 2, "bgls": 2}
    return [one for scheme, count in schemes.items() for one in sample(scheme, count, bad=0.3)]


def snippets(page):
    """The Python of a page of the manual."""
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
