#!/usr/bin/env bash
# Usage: deb.sh EXECUTABLE FOLDER
# Writes FOLDER/farm_VERSION_ARCHITECTURE.deb, which depends on this system's libraries.
set -euo pipefail
umask 022

here=$(dirname "$0")
read -r _ version _ < <("$1" --version)
architecture=$(dpkg --print-architecture)
package=$2/farm_${version}_$architecture.deb

# Whoever builds the package maintains it. Debian requires an address, even one that leads nowhere.
address=${DEBEMAIL:-${EMAIL:-farm@maintainer.invalid}}
maintainer=$address
[[ $address == *'<'* ]] || maintainer="${DEBFULLNAME:-the farm authors} <$address>"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/debian/farm

INSTALL_DESTDIR=$tree INSTALL_PREFIX=/usr "$here/install.sh" install "$1"
strip --remove-section=.comment "$tree/usr/bin/farm"
gzip -9n "$tree/usr/share/man/man1/farm.1"
mv "$tree"/usr/share/doc/farm/{LICENSE,copyright}

gzip -9n >"$tree/usr/share/doc/farm/changelog.gz" <<CHANGELOG
farm ($version) unstable; urgency=medium

  * Release $version. CHANGELOG.md says what it brings, and how to upgrade.

 -- $maintainer  $(date -R ${SOURCE_DATE_EPOCH:+--date="@$SOURCE_DATE_EPOCH"})
CHANGELOG

# dpkg-shlibdeps runs only in what looks like a source package.
mkdir "$tree/DEBIAN"
touch "$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps -O debian/farm/usr/bin/farm)

cat >"$tree/DEBIAN/control" <<CONTROL
Package: farm
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk --apparent-size "$tree/usr" | cut -f1)
Depends: ${depends#shlibs:Depends=}
Suggests: jq, python3-venv, zstd
Section: devel
Priority: optional
Description: generator of NVIDIA Warp and CUDA training pairs
 farm makes training data for code models: Warp kernels in Python, each with
 the CUDA C++ that Warp generates for it, byte for byte. Generating needs
 neither Python nor Warp.
CONTROL
(cd "$tree" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

dpkg-deb --root-owner-group --build "$tree" "$package" >/dev/null
echo "Wrote $package"
