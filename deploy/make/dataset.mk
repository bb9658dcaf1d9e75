# The long test of the dataset's safety, and the pinned output.

.PHONY: test-kills pin

test-kills: $(OUT_release)/farm venv-tools
	$(Q)FARM_KILLS=200 $(TOOLS)/python -m pytest -s tests/dataset/test_kills.py --farm=$<

# UNRELEASED=1 replaces the digests although the generator's version has not been raised.
pin: $(OUT_release)/farm venv-tools
	$(Q)PYTHONPATH=tests $(TOOLS)/python -m dataset.pin $< $(if $(UNRELEASED),--unreleased)

FUZZ_SEEDS_manifest := tests/dataset/fixtures
