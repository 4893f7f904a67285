#!/bin/bash
# Makes a Node.js that can use a GPU on a Linux whose own libraries are too old, as on RHEL 8 and 9.
# It brings glibc, libstdc++ and the Vulkan and EGL loaders from conda-forge, and needs no root.
#
#   gpu-node.sh FOLDER; then put FOLDER/bin first on the PATH of whatever runs condorcet.
set -euo pipefail
if (($# != 1)) || [[ -e $1 ]]; then
  echo "Usage: $0 FOLDER, which must not exist yet" >&2
  exit 2
fi
if ! conda=$(type -P micromamba || type -P mamba || type -P conda); then
  echo "This needs micromamba, mamba or conda on the PATH." >&2
  exit 2
fi
folder=$(realpath --canonicalize-missing "$1")
packages=$folder/packages

# Dawn's build for Arm needs a newer glibc than the other.
case $(uname -m) in
  x86_64) version=2.34 platform=linux-64 loader=ld-linux-x86-64.so.2 ;;
  aarch64) version=2.39 platform=linux-aarch64 loader=ld-linux-aarch64.so.1 ;;
  *) echo "WebGPU is built only for x86_64 and aarch64." >&2 && exit 2 ;;
esac
# Without the override, an older system would be refused a newer glibc.
CONDA_OVERRIDE_GLIBC=$version "$conda" create --yes --quiet --prefix "$packages" --override-channels \
  --channel conda-forge nodejs=22 "sysroot_$platform=$version" libstdcxx libvulkan-loader libegl patchelf

# Only this one program gets the newer libraries. In LD_LIBRARY_PATH they would break all others.
glibc=$packages/$(uname -m)-conda-linux-gnu/sysroot/lib64
mkdir "$folder/bin"
"$glibc/$loader" --library-path "$glibc:$packages/lib" "$packages/bin/patchelf" \
  --set-interpreter "$glibc/$loader" --force-rpath --set-rpath "$glibc:$packages/lib" \
  --output "$folder/bin/node" "$packages/bin/node"
chmod +x "$folder/bin/node"
echo "Made Node.js $("$folder/bin/node" --version). Now: export PATH=$(printf %q "$folder/bin"):\$PATH"
