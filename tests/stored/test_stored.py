"""Each file that an earlier sigsieve wrote still opens, and does its job."""

import csv
import json
import shutil
from pathlib import Path
from typing import Any

import pytest
from harness import program

import sigsieve
from sigsieve import group

SAMPLES = Path(__file__).parent / "samples"
# What a join's next command is, after each message. A challenge and a credential go to the member.
NEXT_STEP = {
    "invitation": "join {message} --group group.pub --state {name}.join",
    "request": "admit {message} --issuer issuer.store --name {name}",
    "challenge": "answer {message} --state {name}.join",
    "answer": "admit {message} --issuer issuer.store --name {name}",
    "credential": "accept {message} --state {name}.join",
}
SIGNING_FLAGS = {
    "chp": "--context period=8",
    "cyh": "--context ring=bo",
    "boyen": "--ring new.pub",
}


def each(pattern: str) -> pytest.MarkDecorator:
    """Runs a test on a copy of each such sample, in a copy of its folder."""
    paths = sorted(path.relative_to(SAMPLES).as_posix() for path in SAMPLES.glob(pattern))
    assert paths, f"no sample matches {pattern}"
    return pytest.mark.parametrize("sample", paths, indirect=True)


@pytest.fixture
def sample(request: pytest.FixtureRequest, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    stored = SAMPLES / request.param
    shutil.copytree(stored.parent, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return Path(stored.name)


def run(line: str, stdin: bytes = b"", status: int = 0) -> bytes:
    return bytes(program(*line.split(), stdin=stdin, statuses=(status,)))


def run_group(line: str) -> bytes:
    return run(f"group --allow-weak {line}")


def read(name: str | Path) -> bytes:
    return Path(name).read_bytes()


def objects(text: bytes) -> list[Any]:
    return [json.loads(line) for line in text.splitlines()]


def accepts(records: bytes, flags: str = "") -> None:
    run(f"verify --allow-weak {flags}", records)


def base_of_the_group() -> str:
    return "--base poll" if "context" in json.loads(read("ann.jsonl")) else ""


def is_a_member(key: str | Path, flags: str = "") -> None:
    accepts(run_group(f"sign --member {key} --text new {flags}"), "--key group.pub")


def test_every_scheme_has_a_record() -> None:
    def kind(name: str) -> str:
        return name.rpartition("-")[0] if name.startswith("ecdsa-") else name

    records = [one for path in SAMPLES.rglob("*.jsonl") for one in objects(read(path))]
    stored = {kind(one["scheme"]) for one in records if "scheme" in one}
    assert {kind(scheme.name) for scheme in sigsieve.schemes()} <= stored


@each("standard/*.key")
def test_a_standard_key_signs_the_stored_record_again(sample: Path) -> None:
    stored = read(sample.with_suffix(".jsonl"))
    assert objects(run(f"sign --allow-weak --key {sample} --text stored")) == objects(stored)
    accepts(stored, f"--key {sample.with_suffix('.pub')}")


@each("records/*.jsonl")
def test_a_record_is_valid(sample: Path) -> None:
    flags = {"base64": "--encoding base64", "possession": "--possession"}
    accepts(read(sample), flags.get(sample.stem, ""))


@each("verdicts/verdicts.*")
def test_verdicts_keep_their_fields(sample: Path) -> None:
    def rows(text: bytes) -> list[Any]:
        return list(csv.DictReader(text.decode().splitlines()))

    flag, parse = ("--csv", rows) if sample.suffix == ".csv" else ("--json", objects)
    today = parse(run(f"verify {flag} records.jsonl", status=1))
    for old, new in zip(parse(read(sample)), today, strict=True):
        # The wording may change, and fields may be added.
        assert old.keys() <= new.keys()
        assert all(new[name] == value for name, value in old.items() if name != "detail")


@each("sdl/*.key")
def test_a_key_of_the_catalogue_signs_and_its_record_is_valid(sample: Path) -> None:
    name = sample.stem
    if name == "boyen":
        Path("new.pub").write_bytes(run("keygen --scheme boyen --setup boyen.setup --out new.key"))
    if name == "shao":
        fresh = run(f"aggregate --key {sample} bgls.jsonl")
    else:
        fresh = run(f"sign --key {sample} --text new {SIGNING_FLAGS.get(name, '')}")
    stored, public = read(f"{name}.jsonl"), json.loads(read(sample))["public"]
    assert public.encode() in stored
    assert public.encode() in fresh
    accepts(stored + fresh)


@each("sdl/*.setup")
def test_a_setup_makes_keys_with_its_parameters(sample: Path) -> None:
    setup = sigsieve.Setup.open(sample)
    context = {"identity": "bo"} if setup.holds_secret else None
    key = sigsieve.SecretKey.generate(setup.scheme, setup=setup, context=context)
    assert key.public_key.startswith(bytes.fromhex(json.loads(read(sample))["public"]))
    ring = {"ring": ["ann"]} if sample.stem == "cyh" else None
    assert sigsieve.verify([key.sign(b"new", context=ring)]).all_valid


@each("sdl/chp.key.state")
def test_a_used_period_stays_used(sample: Path) -> None:
    run(f"sign --key {sample.stem} --text new --context period=7", status=2)


@each("sdl/hw09.key.state")
def test_a_counter_goes_on(sample: Path) -> None:
    records = objects(read("hw09.jsonl") + run(f"sign --key {sample.stem} --text new"))
    assert [int(one["signature"][-16:], 16) for one in records] == [1, 2]


@each("own/*.key")
def test_a_key_holds_its_own_scheme(sample: Path) -> None:
    records = read(sample.with_suffix(".jsonl")) + run(f"sign --key {sample} --text new")
    for description in (f"{sample.stem}.sdl", f"{sample.stem}-batch.sdl"):
        accepts(records, f"--scheme {description}")


@each("own/*.certificate.json")
def test_a_certificate_still_proves_its_scheme(sample: Path) -> None:
    run(f"check-proof {sample} --scheme {sample.name.partition('.')[0]}.sdl")


@each("own/costs.json")
def test_a_table_of_costs_is_read_whole(sample: Path) -> None:
    again = run(f"compile boneh-boyen.sdl --costs {sample} --emit costs --out -")
    assert json.loads(read(sample)).items() <= json.loads(again).items()


@each("own/report.json")
def test_the_compilers_report_keeps_its_fields(sample: Path) -> None:
    def paths(value: object) -> set[str]:
        members = value.items() if isinstance(value, dict) else ()
        return {f"{name}.{path}" for name, inner in members for path in {"", *paths(inner)}}

    today = json.loads(run("compile boneh-boyen.sdl --json"))
    assert paths(json.loads(read(sample))) <= paths(today)


@each("groups/*/ann.key")
def test_a_member_signs_and_its_record_is_valid(sample: Path) -> None:
    base = base_of_the_group()
    records = read("ann.jsonl") + run_group(f"sign --member {sample} --text new {base}")
    accepts(records, f"--key group.pub {base}")
    if base:
        linked = run(f"group --allow-weak link --group group.pub {base}", records, status=1)
        assert linked == b"line 2: same signer as line 1\n"


@each("groups/*/issuer.store")
def test_every_stopped_join_is_finished(sample: Path) -> None:
    is_rsa = Path("ed.challenge").exists()
    steps = [step for step in NEXT_STEP if is_rsa or step not in ("challenge", "answer")]
    for start, step in enumerate(steps):
        (message,) = Path().glob(f"*.{step}")
        name = message.stem
        for later in steps[start:]:
            reply = Path(f"{name}-after-{later}")
            run_group(f"{NEXT_STEP[later].format(message=message, name=name)} --out {reply}")
            message = reply
        is_a_member(message)
    run_group(f"export --issuer {sample} --group --out exported")
    assert read("exported") == read("group.pub")


@each("groups/*/ann.tokens")
def test_each_stored_token_signs(sample: Path) -> None:
    counts = json.loads(run_group(f"inspect {sample}"))
    assert (counts["full"], counts["partial"]) == (1, 1 if base_of_the_group() else 0)
    for _ in range(counts["full"] + counts["partial"]):
        is_a_member("ann.key", f"--tokens {sample} {base_of_the_group()}")


@each("groups/*/update-1")
def test_an_update_leads_to_the_stored_keys(sample: Path) -> None:
    run_group(f"update {sample} --group group-0.pub --out group-1.pub")
    run_group(f"update {sample} --member ann-0.key --out ann-1.key")
    run_group("export --issuer issuer.store --update 1 --out exported")
    assert [read("group-1.pub"), read("exported")] == [read("group.pub"), read(sample)]
    is_a_member("ann-1.key")


@each("groups/*/revocation.list")
def test_a_revocation_list_holds_each_of_its_signers(sample: Path) -> None:
    flags = f"--allow-weak --json --key group.pub --revocation-list {sample} {base_of_the_group()}"
    good, *revoked = objects(run(f"verify {flags} ann.jsonl revoked.jsonl", status=1))
    assert (good["verdict"], {one["reason"] for one in revoked}) == ("valid", {"revoked"})


@each("groups/*/signature.list")
def test_a_signature_list_stops_its_signer_alone(sample: Path) -> None:
    sign = f"group sign --text new --signature-list {sample} --member"
    records = read("listed.jsonl") + run(f"{sign} ann.key")
    accepts(records, f"--key group.pub --signature-list {sample}")
    run(f"{sign} leaked.key", status=2)
    is_a_member("leaked.key")


@each("groups/*/opener.key")
def test_an_opener_names_the_signer(sample: Path) -> None:
    opened = run_group(f"open ann.jsonl --group group.pub --opener {sample} --handles handles")
    assert json.loads(opened)["name"] == "ann"
    assert group.OpenerKey.from_bytes(read(sample), allow_weak=True).public_key == read(
        "opener.pub"
    )


@each("groups/*/ann.evidence")
def test_evidence_proves_the_signer(sample: Path) -> None:
    judged = json.loads(run_group(f"judge ann.jsonl --group group.pub --evidence {sample}"))
    assert judged["handle"] == json.loads(run_group("inspect ann.key"))["handle"]


@each("library/register")
def test_the_librarys_states_finish_a_join(sample: Path) -> None:
    issuer = group.IssuerKey.from_bytes(read("issuer.key"))
    register = group.Register.from_bytes(read(sample), "ecdaa")
    admission = group.Admission.from_bytes(read("bo.admission"))
    _, credential = issuer.admit(admission, read("bo.request"), register)
    bo = group.Applicant.from_bytes(read("bo.applicant")).proceed(credential)
    assert isinstance(bo, group.MemberKey)
    assert issuer.members(register) == {"ann": False, "bo": False}

    ann, token = (
        group.MemberKey.from_bytes(read("ann.key")),
        group.Token.from_bytes(read("ann.token")),
    )
    assert group.Verifier(issuer.group).verify([bo.sign(b""), ann.sign(b"", token=token)]).all_valid


@each("library/principal.key")
def test_a_split_key_signs(sample: Path) -> None:
    principal = group.Principal.from_bytes(read(sample))
    record = group.Assistant.from_bytes(read("assistant.key")).sign(b"new", principal.answer)
    assert sigsieve.verify([record]).all_valid
    # A reply is of use only to the call that asked for it, so its envelope is all that can be read.
    Path("fresh").write_bytes(principal.answer(read("principal.request")))
    assert run_group("inspect fresh") == run_group("inspect principal.reply")
    assert len(read("fresh")) == len(read("principal.reply"))
