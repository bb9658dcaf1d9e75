"""Generates kernels and pairs."""

import json
import random
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial

from . import _executable
from ._dataset import Record, load


@dataclass(frozen=True)
class KernelSpec:
    name: str
    category: str
    description: str
    source: str
    warp_version: str


def synthesize_batch(
    n: int,
    categories: Mapping[str, float] | Iterable[str] | str | None = None,
    seed: int | None = None,
    device: str = "cuda",
    *,
    backward: bool = False,
    plain: bool = False,
    kind: str | None = None,
    size: str | None = None,
    warp: str | None = None,
) -> list[Record]:
    """The `n` records that the command line gives for these settings.

    `categories` are names, or a mapping from names to weights.
    With one device, its code also stands under `cpp_forward`, `cpp_support` and `cpp_backward`.
    Without a seed one is drawn, and each record's metadata holds it.
    """
    mix = _spell_mix(categories)
    options = _options(seed, categories=mix, device=device, kind=kind, size=size, warp=warp)
    options += ["--backward"] * _executable.flag("backward", backward)
    options += ["--plain"] * _executable.flag("plain", plain)
    if n == 0:
        _executable.run("sample", *options)  # which still refuses a wrong argument
        return []
    with tempfile.TemporaryDirectory(prefix="farm-") as folder:
        _executable.run(*options, f"--count={n}", f"--output={folder}")
        records = list(load(folder))
    for record in records:
        for name in [name for name in record if name.startswith("cuda_")]:
            record.setdefault(name.replace("cuda_", "cpp_"), record[name])
    return records


def generate_kernel(
    category: str | None = None,
    seed: int | None = None,
    *,
    size: str | None = None,
    warp: str | None = None,
) -> KernelSpec:
    """One kernel of a category. Without a category, the seed chooses one."""
    if category is None:
        category = random.Random(seed).choice(list(generators()))
    elif not isinstance(category, str):
        raise TypeError(f"category must be one name, not {type(category).__name__}")
    options = _options(seed, categories=category, size=size, warp=warp)
    record = json.loads(_executable.run("sample", "--json", *options))
    facts = record["metadata"]
    return KernelSpec(
        name=facts["kernel_name"],
        category=facts["category"],
        description=facts["description"],
        source=record["python_source"],
        warp_version=facts["warp_version"],
    )


@cache
def generators() -> dict[str, Callable[..., KernelSpec]]:
    names = [line.split()[0] for line in _executable.run("categories").splitlines()]
    return {name: partial(generate_kernel, name) for name in names}


def _spell_mix(categories: Mapping[str, float] | Iterable[str] | str | None) -> str | None:
    if categories is None or isinstance(categories, str):
        return categories
    if isinstance(categories, Mapping):
        categories = [f"{name}:{weight}" for name, weight in categories.items()]
    if not (mix := ",".join(categories)):
        raise ValueError("categories is empty; None stands for all")
    return mix


def _options(seed: int | None, **settings: object) -> list[str]:
    settings["seed"] = random.getrandbits(32) if seed is None else seed
    return [f"--{name}={value}" for name, value in settings.items() if value is not None]
