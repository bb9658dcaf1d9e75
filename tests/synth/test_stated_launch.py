"""`metadata.launch` against the source. That kernels keep it is for `farm verify --run` to show."""

import ast
import json

import pytest

from support.real_warp import WARP_VERSIONS
from support.records import read_records

pytestmark = pytest.mark.release_only


@pytest.fixture(scope="module", params=WARP_VERSIONS)
def launches(request, farm, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "data"
    farm("-n", 380, "-s", 5, "-w", 1, "-o", folder, "-c", "all,atomic:6", "--warp", request.param)
    return [
        (record["python_source"], json.loads(record["metadata"]["launch"]))
        for record in read_records(folder)
    ]


def declared(name, annotation, structs):
    """The name, element type, rank and fields of an argument."""
    rank = 0
    match annotation:
        case ast.Call(array, keywords=[dtype, ndim]):
            annotation, rank = dtype.value, ndim.value.value
        case ast.Call(array, keywords=[ast.keyword(value=element)]) | ast.Subscript(array, element):
            annotation, rank = element, int(array.attr[5:6] or 1)
    kind = ast.unparse(annotation).removeprefix("wp.")
    fields = [declared(f.target.id, f.annotation, structs) for f in structs.get(kind, [])]
    return name, {"int": "int32", "float": "float32"}.get(kind, kind), rank, fields


def stated(argument):
    fields = [stated(field) for field in argument.get("fields", [])]
    return argument["name"], argument["type"], len(argument.get("shape", [])), fields


def test_the_arguments_are_those_of_the_signature(launches):
    for source, launch in launches:
        module = ast.parse(source).body
        structs = {node.name: node.body for node in module if isinstance(node, ast.ClassDef)}
        expected = [declared(a.arg, a.annotation, structs) for a in module[-1].args.args]
        assert [stated(argument) for argument in launch["arguments"]] == expected, source
        [indices] = [line for line in source.splitlines() if "wp.tid()" in line]
        assert len(launch["size"]) == indices.count(",") + 1


def test_order_matters_only_where_an_atomic_is_read(launches):
    for source, launch in launches:
        assert launch["order_matters"] == ("= wp.atomic_" in source), source
    assert any(launch["order_matters"] for _, launch in launches)


def test_independent_extents_stay_apart(launches):
    sizes = [launch["size"] for _, launch in launches if len(launch["size"]) > 1]
    assert sum(len(set(size)) == len(size) for size in sizes) >= 0.8 * len(sizes) > 0
    assert sum(len(launch["extents"]) > len(launch["size"]) for _, launch in launches) >= 50
