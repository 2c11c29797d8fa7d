# SPDX-License-Identifier: LGPL-2.1-or-later
#
# The Debian and Ubuntu packages that each job needs, and their installation.
# shellcheck shell=bash disable=SC2034

BUILD_PACKAGES=(gcc libc6-dev meson ninja-build pkgconf ocl-icd-opencl-dev
  libgstreamer1.0-dev libgstreamer-plugins-base1.0-dev)
MEDIA_PACKAGES=(gstreamer1.0-tools gstreamer1.0-plugins-base
  gstreamer1.0-plugins-good gstreamer1.0-libav gstreamer1.0-x)
TEST_PACKAGES=(python3-gi python3-numpy gir1.2-gstreamer-1.0)
PEER_PACKAGES=(gstreamer1.0-plugins-bad gstreamer1.0-gl)
LINT_PACKAGES=(clang-format-22 clang-tidy-22 shellcheck flake8 mypy
  python3-numpy)
CI_PACKAGES=(git clang-22 libclang-rt-22-dev oclgrind python3-opencv
  gstreamer1.0-plugins-bad)

is_installed() {
  dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null |
    grep -qx installed
}

install_missing() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)

  if ! command -v apt-get >/dev/null; then
    echo "No apt-get here: assuming the equivalents of $*" >&2
    return
  fi
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}"
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  # One unreachable repository need not matter to these packages.
  "${apt[@]}" update || echo "Some package lists are out of date." >&2
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# Where the distribution's GCC is too old for meson.build, its Clang 22 serves.
ensure_compiler() {
  if [[ -z ${CC:-} ]] && (($(cc -dumpversion | cut -d. -f1) < 16)); then
    install_missing clang-22 && export CC=clang-22
  fi
}

# Takes the path of gst-ocl-devices.
ensure_device() {
  "$1" >/dev/null 2>&1 || install_missing pocl-opencl-icd
}
