# Installs farm, and packs it for Debian and Ubuntu.

.PHONY: install uninstall deb

PREFIX ?= /usr/local

# Through the environment, so that any character may stand in a path.
install uninstall: export INSTALL_PREFIX = $(PREFIX)
install uninstall: export INSTALL_DESTDIR = $(DESTDIR)

install: $(OUT_release)/farm
	$(Q)deploy/package/install.sh install $<

uninstall:
	$(Q)deploy/package/install.sh uninstall

deb: $(OUT_release)/farm $(call packages,deb)
	$(Q)deploy/package/deb.sh $< $(BUILD)
