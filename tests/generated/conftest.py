"""Generates every scheme's verifiers, and builds them against the library that is under test."""

import functools
import importlib.util
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cases import HERE, SCHEMES, engine, records_of, run

PROGRAMS = Path(shutil.which("sigsieve")).parent


def write(path, text):
    """Leaves a file alone that would not change, so that it is not built again."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    kept = PROGRAMS.parent / "generated"
    for name, scheme in SCHEMES.items():
        fresh = tmp_path_factory.mktemp(name)
        run("sigsieve", "compile", scheme, "--emit", "rust,python,cpp", "--out", fresh)
        for path in filter(Path.is_file, fresh.glob("*/**/*")):
            language, *rest = path.relative_to(fresh).parts
            write(kept.joinpath(language.split("-")[-1], name, *rest), path.read_text())
    return kept


@pytest.fixture(scope="session")
def judged(tmp_path_factory):
    """A scheme's records, and the engine's verdicts on them."""

    @functools.cache
    def of(name):
        records = records_of(SCHEMES[name], tmp_path_factory.mktemp("records"))
        verdicts = engine(SCHEMES[name], records)
        assert set(verdicts) == {"valid", "invalid", "malformed"}
        return records, verdicts

    return of


@pytest.fixture(scope="session")
def python(folder):
    @functools.cache
    def module(name):
        spec = importlib.util.spec_from_file_location(
            f"{name}Batch", folder / "python" / name / f"{name}Batch.py"
        )
        sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])
        return sys.modules[spec.name]

    return module


@pytest.fixture(scope="session")
def rust(folder):
    """Cargo would compile sigsieve a second time, so Cargo.toml is left to .ci/slow."""
    source, build = folder / "rust", folder / "rust/build"
    calls = "".join(
        f'"{name}" => format!("{{:?}}", {name}_batch::verify_records(records)),\n'
        for name in SCHEMES
    )
    choice = f"match scheme {{\n{calls}_ => unreachable!(),\n}}"
    write(source / "main.rs", (HERE / "driver.rs").read_text())
    write(
        source / "schemes.rs",
        f"fn verdicts(scheme: &str, records: &[Record]) -> String {{\n{choice}\n}}\n",
    )
    compiler = ["clippy-driver" if shutil.which("cargo-clippy") else "rustc", "--edition=2024"]
    compiler += ["-Dwarnings", "--out-dir", build, "-L", build, "-L", PROGRAMS / "deps"]
    compiler += [f"--extern=sigsieve={PROGRAMS}/libsigsieve.rlib"]

    def library(name):
        run(
            *compiler,
            "--crate-type=lib",
            f"--crate-name={name}_batch",
            source / name / "src/lib.rs",
        )
        return f"--extern={name}_batch"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        run(*compiler, *pool.map(library, SCHEMES), "--crate-name=driver", source / "main.rs")
    return build / "driver"


@pytest.fixture(scope="session")
def cpp(folder):
    """One scheme is a library, by its own build file. The rest are compiled in the driver's unit,
    where they share the standard library's templates and take half the time."""
    apart = "hw09"
    includes = "".join(
        f'#include "{name}/{name}Batch.{"h" if name == apart else "cpp"}"\n' for name in SCHEMES
    )
    entries = "".join(
        f'{{"{name}", sigsieve::generated::{name.capitalize()}::verify_records}},\n'
        for name in SCHEMES
    )
    table = "std::map<std::string, decltype(&sigsieve::generated::Cl04::verify_records)>"
    write(folder / "cpp/schemes.h", f"{includes}const {table} verifiers{{\n{entries}}};\n")
    write(folder / "cpp/driver.cpp", (HERE / "driver.cpp").read_text())
    lines = [
        "cmake_minimum_required(VERSION 3.20)",
        "project(driver CXX)",
        "add_compile_options(-Wall -Wextra -Wpedantic -Werror)",
        "add_executable(driver driver.cpp)",
        *(f"add_subdirectory({name} EXCLUDE_FROM_ALL)" for name in SCHEMES),
        f"target_link_libraries(driver {apart}Batch)",
    ]
    write(folder / "cpp/CMakeLists.txt", "\n".join(lines))
    build = folder / "cpp/build"
    run(
        "cmake",
        "-S",
        folder / "cpp",
        "-B",
        build,
        f"-DSIGSIEVE_LIBRARY={PROGRAMS}/libsigsieve_c.so",
    )
    run("cmake", "--build", build, "--parallel", os.cpu_count())
    return build / "driver"
