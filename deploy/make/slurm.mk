# The test of deploy/slurm on a real Slurm, which needs root.

.PHONY: test-slurm

test-slurm: $(OUT_release)/farm $(OUT_debug)/farm venv-tools $(call packages,slurm)
	$(Q)tests/slurm/with_slurm.sh $(TOOLS)/python -m pytest tests/slurm/on_slurm.py \
		--farm=$(OUT_release)/farm --debug-build=$(OUT_debug)
