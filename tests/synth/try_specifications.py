"""Runs under a real Warp: launches records, and compares them with their specifications in NumPy.

It reads JSON lines from stdin, and prints a verdict for each.
"""

import json
import sys
import tempfile
import types
from pathlib import Path

import numpy as np
import warp as wp

LENGTHS = {"vec2": 2, "vec3": 3, "vec4": 4}


def amount(text, extents):
    return eval(str(text), {}, extents)


def impose(form, values, low, high, random):
    if form == "definite":
        size = values.shape[-1]
        return (values + values.swapaxes(-1, -2)) / (8 * size) + 1.5 * np.eye(size)
    if form == "permutation":
        return random.permutation(len(values))
    if form == "unit":
        return values / np.linalg.norm(values, axis=-1, keepdims=True)
    values = np.sort(values) if form else values
    if form == "offsets":
        values[0], values[-1] = low, high
    if form == "increasing":
        values = (values + np.linspace(low, high, values.shape[-1])) / 2
    return values


def draw(argument, extents, random):
    shape = [amount(axis, extents) for axis in argument.get("shape", [])]
    low, high = (amount(end, extents) for end in argument["range"])
    if argument["type"] == "int32":
        values = random.integers(low, high + 1, shape)
    else:
        components = [LENGTHS[argument["type"]]] if argument["type"] in LENGTHS else []
        values = random.uniform(low, high, shape + components)
    values = impose(argument.get("form"), values, low, high, random)
    return values if argument["type"] == "int32" else values.astype(np.float32).astype(float)


def for_warp(argument, values):
    kind = getattr(wp, argument["type"])
    if "shape" in argument:
        return wp.array(values, dtype=kind)
    return kind(*values) if values.ndim else values.item()


def load(record, path):
    """All records go into one module, which is built once."""
    path.write_text("import warp as wp\n\n" + record["python_source"])
    module = sys.modules["records"] = types.ModuleType("records")
    exec(compile(path.read_text(), path, "exec"), vars(module))
    return vars(module)


def find_difference(metadata, names, random):
    launch = json.loads(metadata["launch"])
    extents = {
        name: int(random.integers(low, high + 1)) for name, (low, high) in launch["extents"].items()
    }
    values = {each["name"]: draw(each, extents, random) for each in launch["arguments"]}
    arguments = [for_warp(each, values[each["name"]]) for each in launch["arguments"]]
    subject = names[metadata["kernel_name"]]
    if "steps" in launch:
        subject(*arguments)
    else:
        start = wp.launch_tiled if launch.get("tiled") else wp.launch
        size = [amount(axis, extents) for axis in launch["size"]]
        start(subject, dim=size, inputs=arguments, block_dim=256)
    exec(metadata["specification"].split("\nIn NumPy:\n")[1], {"np": np, **values})
    for (name, expected), actual in zip(values.items(), arguments, strict=True):
        if isinstance(actual, wp.array) and not np.allclose(actual.numpy(), expected, 2e-3, 2e-3):
            return f"{name} is off by {np.abs(actual.numpy() - expected).max():.3g}"
    return None


def main():
    wp.config.quiet = True
    wp.config.enable_backward = False
    wp.config.optimization_level = 0
    records = [json.loads(line) for line in sys.stdin]
    with tempfile.TemporaryDirectory() as folder:
        wp.config.kernel_cache_dir = folder
        wp.set_device("cpu")
        loaded = [load(record, Path(folder, f"r{i}.py")) for i, record in enumerate(records)]
        for record, names in zip(records, loaded, strict=True):
            metadata = record["metadata"]
            try:
                fault = find_difference(metadata, names, np.random.default_rng(metadata["index"]))
            except Exception as error:
                fault = repr(error)
            print(f"{metadata['index']} {metadata['algorithm']}: {fault or 'agrees'}")


if __name__ == "__main__":
    main()
