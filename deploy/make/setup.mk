# What a target needs from outside the repository, installed when first needed.

WARP_VERSIONS := $(patsubst warp-%.txt,%,$(notdir $(wildcard deploy/setup/requirements/warp-*.txt)))
TOOLS := $(FARM_VENVS)/tools/bin

# $(call packages,GROUP) stands for a group of deploy/setup/packages.txt.
packages = $(BUILD)/setup/$1
$(call packages,%): deploy/setup/packages.txt
	$(Q)deploy/setup/packages.sh $*
	@mkdir -p $(@D) && touch $@

# venv-NAME is the virtual environment of deploy/setup/requirements/NAME.txt.
VENVS := venv-tools $(WARP_VERSIONS:%=venv-warp-%)
.PHONY: $(VENVS)
$(VENVS): venv-%: $(call packages,python)
	$(Q)deploy/setup/venv.sh $* $(FARM_VENVS)
