"""Generated records of each target are Warp's own text, compile for CUDA, and run."""

import pytest

pytestmark = [pytest.mark.release_only, pytest.mark.slow]

SETTINGS = ["--seed", 7, "--device", "both", "--backward"]
COMPARED_OF_EACH_CATEGORY = 10


@pytest.fixture(scope="module")
def category_count(farm):
    return len(farm("categories").stdout.splitlines())


def test_records_are_identical_to_warp(farm, warp, category_count, tmp_path):
    count = category_count * COMPARED_OF_EACH_CATEGORY
    farm("-n", count, "--warp", warp.version, *SETTINGS, "-o", tmp_path)
    report = farm("verify", tmp_path).stdout
    assert report == f"{count} of {count} identical to Warp {warp.version}\n"


def test_a_record_of_each_category_compiles_and_runs(farm, warp, category_count, tmp_path):
    farm("-n", category_count, "--warp", warp.version, *SETTINGS, "-o", tmp_path)
    # Each worker would compile Warp's headers again.
    *_, compared, compiled, ran, gradients = farm(
        "verify", tmp_path, "--compile", "--run", "--workers", 1
    ).stdout.splitlines()
    everything = f"{category_count} of {category_count}"
    assert compared == f"{everything} identical to Warp {warp.version}"
    assert compiled == f"{everything} compile for CUDA with NVRTC"
    assert ran.startswith(f"{everything} run in bounds")
    assert gradients.endswith("have gradients that agree with finite differences")


def test_no_gradient_passes_through_the_root_of_zero(farm, tmp_path):
    """These meet a zero on ordinary inputs: a fallback, a flat triangle, a cancellation."""
    path = tmp_path / "pairs.jsonl"
    path.write_text(
        "".join(
            farm(
                "sample", "--backward", "--json", "--algorithm", name, "--size", "large", "-i", i
            ).stdout
            for name in ("matrix_inverse", "mesh_accumulation", "cubic_root")
            for i in range(6)
        )
    )
    report = farm("verify", path, "--run", "--strict", "--workers", 1).stdout
    assert report.endswith("18 of 18 have gradients that agree with finite differences\n")


def test_an_edge_detector_has_gradients_where_the_picture_is_flat(farm, tmp_path):
    """Clamped and mirrored borders make such places in any picture."""
    options = ["--backward", "--json", "--algorithm", "edge_detection"]
    records = (farm("sample", *options, "-i", i).stdout for i in range(60))
    rooted = [record for record in records if "wp.sqrt(" in record][:8]
    path = tmp_path / "pairs.jsonl"
    path.write_text("".join(rooted))
    report = farm("verify", path, "--run", "--strict", "--workers", 1).stdout
    # The other two give only a mask of the edges.
    assert report.endswith("6 of 6 have gradients that agree with finite differences\n")
