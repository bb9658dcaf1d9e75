"""Tiles, geometry queries, textures and the rarer kinds of array, each judged by real Warp."""

import pytest

from support.compiling import KERNELS, compile_file, module_of, verdict

SPECIAL = KERNELS / "special"
SURROUNDINGS = (SPECIAL / "surroundings.py").read_text()
OLDER = "1.10.1"


def cases(name):
    return (SPECIAL / f"{name}.txt").read_text().removesuffix("\n").split("\n\n")


def written(folder, *bodies):
    path = folder / "case.py"
    path.write_text(module_of(bodies, SURROUNDINGS))
    return path


@pytest.mark.parametrize("device", ["cuda", "cpu"])
def test_accepted(farm, warp, tmp_path, device):
    bodies = cases("accepted") + cases("newer") * (warp.version != OLDER)
    assert verdict(farm, warp, written(tmp_path, *bodies), device) == "identical"


def test_the_older_target_refuses_what_only_the_newer_has(farm, tmp_path):
    for body in cases("newer"):
        refusal = compile_file(farm, written(tmp_path, body), OLDER)
        assert "add --warp" in refusal.message, body


@pytest.mark.parametrize("body", cases("rejected"))
def test_rejected(farm, warp, tmp_path, body):
    found = verdict(farm, warp, written(tmp_path, body))
    assert found == "error" or (warp.version, found) == (OLDER, "refused by both")


@pytest.mark.parametrize("body", cases("rejected_by_newer"))
def test_rejected_by_the_newer_target(farm, warps, tmp_path, body):
    assert verdict(farm, warps["1.20.1"], written(tmp_path, body)) == "error"


@pytest.mark.parametrize("device", ["cuda", "cpu"])
@pytest.mark.parametrize("path", sorted(SPECIAL.glob("modules/*.py")), ids=lambda path: path.stem)
def test_module(farm, warp, path, device):
    is_too_new = warp.version == OLDER and path.stem.startswith("newer_")
    assert (verdict(farm, warp, path, device) == "identical") != is_too_new


def test_block_dim_sizes_the_tiles_of_threads(farm, tmp_path):
    path = written(tmp_path, "y = wp.untile(wp.tile(x))")
    default = farm("compile", path).stdout
    assert default.count("256") == 3
    assert farm("compile", path, "--block-dim", 96).stdout == default.replace("256", "96")


def test_untile_names_the_flag_that_it_needs(farm, tmp_path):
    path = written(tmp_path, "y = wp.untile(wp.tile_load(a, 64))")
    assert "--block-dim" in farm("compile", path, status=1).stderr
    farm("compile", path, "--block-dim", 64)


def test_a_name_that_farm_does_not_know_may_be_warps(farm, warp, tmp_path):
    for body in ["y = wp.nonesuch(x)", "y = wp.nonesuch", "y = wp.sin(wp.nonesuch)"]:
        assert verdict(farm, warp, written(tmp_path, body)) == "refused by both", body
