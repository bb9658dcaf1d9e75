# What a target needs from outside the repository, installed when first needed.

WARP_VERSIONS := $(patsubst warp-%.txt,%,$(notdir $(wildcard deploy/setup/requirements/warp-*.txt)))
TOOLS := $(FARM_VENVS)/tools/bin

# $(call packages,GROUP) stands for a group of deploy/setup/packages.txt. It is checked on each run,
# since a build folder can outlive the system that made it. A file's rule lists it as order-only.
packages = packages-$1
PACKAGE_GROUPS := $(addprefix packages-,$(sort $(shell grep -o '^[a-z]*' deploy/setup/packages.txt)))
.PHONY: $(PACKAGE_GROUPS)
$(PACKAGE_GROUPS): packages-%:
	$(Q)deploy/setup/packages.sh $* $(BUILD)/packages.lock

# venv-NAME is the virtual environment of deploy/setup/requirements/NAME.txt.
VENVS := venv-tools $(WARP_VERSIONS:%=venv-warp-%)
.PHONY: $(VENVS) venv-training
$(VENVS) venv-training: venv-%: $(call packages,python)
	$(Q)deploy/setup/venv.sh $* $(FARM_VENVS)
