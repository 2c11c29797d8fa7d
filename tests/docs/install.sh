#!/usr/bin/env bash
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Follows docs/installing.md in a fresh clone of this tree, and runs each
# result with the sources gone. It builds three times, so only CI runs it.

set -euo pipefail
repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work/cache
unset GST_PLUGIN_PATH GST_REGISTRY LD_LIBRARY_PATH

# Prints the page's nth block of code.
block() {
  awk -v n="$1" '/^```/ { fences++; next } fences == 2 * n - 1' \
    "$repository/docs/installing.md"
}

# Runs blocks in one shell, with a home of their own.
follow() {
  local n

  for n in "$@"; do block "$n"; done | HOME=$work/home bash -euo pipefail
}

clone() {
  git clone -q "file://$work/origin" "$1"
}

# Takes the folder in which the plugin should be.
check_plugin() {
  GST_PLUGIN_PATH=$1 gst-inspect-1.0 ocl | grep "Filename  *$1"
  GST_PLUGIN_PATH=$1 timeout 120 gst-launch-1.0 -f -q ocltestsrc num-buffers=2 \
    ! oclsepconv sigma=2 ! oclconvolve kernel=emboss ! oclwarp angle=7 ! fakesink
}

git init -q --bare --initial-branch=main "$work/origin"
snapshot=(git -C "$repository" --git-dir="$work/origin" --work-tree=.
  -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false)
"${snapshot[@]}" add --all
"${snapshot[@]}" commit -q --message=Snapshot

mkdir -p "$work/home" "$work/app/subprojects"
cp "$repository/gst/tools/gst-ocl-devices.c" "$work/app/app.c"
cd "$work/app"

echo '== A prefix, and a Debian package'
clone "$work/clone"
(cd "$work/clone" && follow 1 4)
dpkg-deb --extract "$work"/clone/build-deb/gstreamer1.0-ocl_*.deb "$work/deb"
rm -rf "$work/clone"

follow 2 3
./app
# Applications need not be C23.
read -r -a cflags < <(PKG_CONFIG_PATH=$work/home/.local/lib/pkgconfig \
  pkg-config --cflags gstreamer-ocl-1.0)
for dialect in c:c11 c++:c++11; do
  "${CC:-cc}" -x "${dialect%:*}" -std="${dialect#*:}" -Wall -Werror \
    -fsyntax-only "${cflags[@]}" - <<<'#include <gst/ocl/ocl.h>'
done
"$work/home/.local/bin/gst-ocl-devices"
check_plugin "$work/home/.local/lib/gstreamer-1.0"

libdir=$work/deb/usr/lib/$(dpkg-architecture --query DEB_HOST_MULTIARCH)
LD_LIBRARY_PATH=$libdir "$work/deb/usr/bin/gst-ocl-devices"
LD_LIBRARY_PATH=$libdir check_plugin "$libdir/gstreamer-1.0"

echo '== A subproject'
clone subprojects/gst-ocl
block 5 >meson.build
# Newer Mesons hand the application's standard down, as the last option does.
meson setup build --prefix="$work/with-app" --libdir=lib64 \
  -Dc_std=c11 -Dgst-ocl:c_std=c11
meson install -C build
build/app
meson devenv -C build gst-inspect-1.0 ocl
rm -rf subprojects build
check_plugin "$work/with-app/lib64/gstreamer-1.0"
