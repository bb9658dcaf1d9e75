"""Reads a seeded sample of kernels with Python's own parser."""

import ast
import keyword
import re
import statistics
from collections import Counter
from dataclasses import dataclass

import pytest

from support.real_warp import WARP_VERSIONS
from support.records import read_records

pytestmark = pytest.mark.release_only

LOOPS = (ast.For, ast.While)
MATH = r"wp\.(a?(sin|cos|tan)h?|atan2|exp|log\d*|pow|sqrt|cbrt|erf\w*|floor|round|ceil)\("
INTEGERS = re.compile(r"array.*\b(u?int\d*|vec\du?i)\b")
PATTERNS = {
    "vector": r"wp\.vec[234]",
    "matrix": r"wp\.(mat\d\d|identity|outer|matrix_from_|skew|diag)",
    "math": MATH,
    "atomic": r"wp\.atomic_",
    "multi_cond": r"\belif\b",
    "combined": MATH,
    "scalar_param": r"\w: (float|int|wp\.float\d\d|wp\.int32)\b",
    "function": r"@wp\.func",
    "struct": r"@wp\.struct",
    "stencil": r"\w+, \w+ = wp\.tid\(\)",
    "transform": r"wp\.(quat|transform|spatial)",
    "random": r"wp\.rand_init",
    "tile": r"wp\.tile_",
}
CPP_KEYWORDS = """
    alignas alignof asm auto bitand bitor bool case catch char compl concept const constexpr
    decltype default delete do double enum explicit export extern false float friend goto inline int
    long mutable namespace new noexcept nullptr operator private protected public register requires
    short signed sizeof static struct switch template this throw true typedef typeid typename union
    unsigned using virtual void volatile xor
"""
RESERVED = {*CPP_KEYWORDS.split(), *keyword.kwlist, "wp", "range", "min", "max", "abs", "len"}


@dataclass
class Kernel:
    source: str
    metadata: dict
    nodes: list

    def all(self, kind):
        return [node for node in self.nodes if isinstance(node, kind)]


@pytest.fixture(scope="module", params=WARP_VERSIONS)
def kernels(request, farm, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "data"
    farm("-n", 950, "-s", 3, "-w", 1, "-o", folder, "--warp", request.param)
    sources = ((record["python_source"], record["metadata"]) for record in read_records(folder))
    return [Kernel(text, metadata, list(ast.walk(ast.parse(text)))) for text, metadata in sources]


def depth(node):
    below = max(map(depth, ast.iter_child_nodes(node)), default=0)
    return below + isinstance(node, (ast.BinOp, ast.Call))


def has_nested_loop(kernel):
    return any(
        isinstance(inner, LOOPS) and inner is not loop
        for loop in kernel.all(LOOPS)
        for inner in ast.walk(loop)
    )


def is_integer_operation(node):
    operators = (ast.FloorDiv, ast.Mod, ast.BitAnd, ast.BitOr, ast.BitXor, ast.LShift, ast.RShift)
    return isinstance(node, (*operators, ast.Invert))


def writes_integers(kernel):
    """Whether an element of an array of integers is assigned to, or changed atomically."""
    arrays = {n.arg for n in kernel.all(ast.arg) if INTEGERS.search(ast.unparse(n.annotation))}
    stores = [n.value for n in kernel.all(ast.Subscript) if isinstance(n.ctx, ast.Store)]
    stores += [n.args[0] for n in kernel.all(ast.Call) if "atomic_" in ast.unparse(n.func)]
    return any(ast.unparse(store) in arrays for store in stores)


STRUCTURES = {
    "integer": lambda kernel: (
        any(map(is_integer_operation, kernel.nodes)) or writes_integers(kernel)
    ),
    "arithmetic": lambda kernel: kernel.all((ast.BinOp, ast.AugAssign)) and not kernel.all(LOOPS),
    "control_flow": lambda kernel: kernel.all((ast.If, *LOOPS)),
    "nested": has_nested_loop,
    "combined": lambda kernel: kernel.all(ast.If) and kernel.all(LOOPS),
    "expression_tree": lambda kernel: max(map(depth, kernel.all((ast.BinOp, ast.Call)))) >= 3,
}
COMMON_FEATURES = {"arithmetic", "control_flow", "expression_tree", "math", "scalar_param"}


def shows(category, kernel):
    matches = category not in PATTERNS or re.search(PATTERNS[category], kernel.source)
    return bool(matches and (category not in STRUCTURES or STRUCTURES[category](kernel)))


@pytest.mark.parametrize("category", sorted({*PATTERNS, *STRUCTURES}))
def test_each_category_shows_a_feature_that_others_lack(kernels, category):
    others = []
    for kernel in kernels:
        if kernel.metadata["category"] == category:
            assert shows(category, kernel), kernel.source
        else:
            others.append(shows(category, kernel))
    assert statistics.mean(others) < (0.95 if category in COMMON_FEATURES else 0.4)


def test_names_are_legal(kernels):
    for kernel in kernels:
        assert not kernel.metadata["kernel_name"].endswith(f"_{kernel.metadata['index']:03}")
        names = {node.id for node in kernel.all(ast.Name) if isinstance(node.ctx, ast.Store)}
        names |= {node.arg for node in kernel.all(ast.arg)}
        names |= {node.name for node in kernel.all(ast.FunctionDef)}
        assert not names & RESERVED, kernel.source


def test_everything_that_is_defined_is_read(kernels):
    for kernel in kernels:
        for function in kernel.all(ast.FunctionDef):
            uses = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
            defined = {node.id for node in uses if isinstance(node.ctx, ast.Store)}
            defined |= {argument.arg for argument in function.args.args}
            defined -= {loop.target.id for loop in kernel.all(ast.For)}
            assert defined <= {n.id for n in uses if isinstance(n.ctx, ast.Load)}, kernel.source
        *support, _ = kernel.nodes[0].body
        read = {node.id for node in kernel.all(ast.Name) if isinstance(node.ctx, ast.Load)}
        assert {getattr(n, "name", None) or n.targets[0].id for n in support} <= read, kernel.source
        fields = {node.target.id for node in kernel.all(ast.AnnAssign)}
        assert fields <= {node.attr for node in kernel.all(ast.Attribute)}, kernel.source


def is_padding(node):
    match node:
        case ast.Assign(targets=[a], value=b) | ast.Compare(left=a, comparators=[b]):
            return ast.unparse(a) == ast.unparse(b)
        case ast.BinOp(left=a, right=b, op=ast.Sub() | ast.Div() | ast.BitXor()):
            return ast.dump(a) == ast.dump(b) and "rand" not in ast.dump(a)
        case ast.If(test=test, body=body, orelse=orelse):
            is_constant = not any(isinstance(n, ast.Name) for n in ast.walk(test))
            return is_constant or [*map(ast.dump, body)] == [*map(ast.dump, orelse)]
    return False


def test_nothing_is_padding(kernels):
    for kernel in kernels:
        assert not any(map(is_padding, kernel.nodes)), kernel.source
        assert not re.search(r"abs\((wp\.)?abs\(\w+\)\)", kernel.source), kernel.source


def test_kernels_are_varied(kernels):
    assert len({kernel.metadata["shape"] for kernel in kernels}) >= 0.995 * len(kernels)
    called = {name for kernel in kernels for name in re.findall(r"wp\.(\w+)\(", kernel.source)}
    assert len(called) >= 90
    lengths = [len(kernel.all(ast.stmt)) - len(kernel.all(ast.FunctionDef)) for kernel in kernels]
    deciles = statistics.quantiles(lengths, n=10)
    assert deciles[0] <= 7
    assert deciles[4] >= 10
    assert deciles[8] >= 25
    features = (ast.If, ast.For, ast.While, ast.BoolOp, ast.IfExp, ast.AugAssign, ast.ClassDef)
    users = Counter(feature for kernel in kernels for feature in features if kernel.all(feature))
    assert min(users[feature] for feature in features) >= 0.01 * len(kernels)


def test_descriptions_are_sentences(kernels):
    for kernel in kernels:
        assert re.fullmatch(r"[A-Z][^\s{}]*( [^\s{},][^\s{}]*)+\.", kernel.metadata["description"])


def test_arrays_are_annotated_in_the_style_of_the_target(kernels):
    is_old = kernels[0].metadata["warp_version"] == "1.10.1"
    for kernel in kernels:
        assert set(re.findall(r"wp\.array(?:\dd)?(.)", kernel.source)) == {"(" if is_old else "["}
