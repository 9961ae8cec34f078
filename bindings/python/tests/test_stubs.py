"""The stubs and the docstrings say what the package does."""

import ast
import doctest
import inspect
from pathlib import Path

import pytest

import sigsieve
import sigsieve.pairing
from sigsieve import _native, _types


@pytest.mark.parametrize("module", [sigsieve, sigsieve.pairing])
def test_the_examples_in_docstrings(module):
    failed, attempted = doctest.testmod(module)
    assert attempted > failed == 0


@pytest.mark.parametrize(
    ("module", "file"), [(_native, "_native.pyi"), (sigsieve.group, "group.pyi")]
)
def test_the_stubs_have_what_the_native_module_has(module, file):
    tree, apart = ast.parse(Path(sigsieve.__file__).with_name(file).read_text()), {"VERSION"}
    apart |= {"group"} if module is _native else set()
    stubs = {node.name: node for node in tree.body if hasattr(node, "name")}

    def members(node):
        bases = [base.value.id for base in node.bases if isinstance(base, ast.Subscript)]
        inherited = (one for base in bases if base in stubs for one in members(stubs[base]))
        return [*inherited, *(one for one in node.body if isinstance(one, ast.FunctionDef))]

    def parameters(node):
        named = [*node.args.posonlyargs, *node.args.args, node.args.vararg, *node.args.kwonlyargs]
        return [one.arg for one in named if one and one.arg != "cls"]

    def compare(owner, nodes):
        public = {node.name: node for node in nodes if not node.name.startswith("_")}
        assert set(public) == {name for name in vars(owner) if name[0] != "_"} - apart
        for name, node in public.items():
            native = getattr(owner, name)
            if isinstance(node, ast.ClassDef):
                compare(native, members(node))
            elif callable(native):
                assert parameters(node) == list(inspect.signature(native).parameters), name

    compare(module, stubs.values())


def test_the_typed_options_are_the_verifiers():
    parameters = list(inspect.signature(sigsieve.Verifier).parameters)
    assert parameters == ["scheme", "key", *_types.Options.__annotations__]
