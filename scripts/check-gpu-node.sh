#!/bin/bash
# Tries examples/gpu-node.sh in roots that have the glibc of RHEL 8 and of RHEL 9, and GCC 11's libstdc++.
# In each, the plain Node.js must say what is too old, and the one that the script makes must run webgpu.
#
# It needs root on x86-64, micromamba, a built checkout, and a Node.js that runs on glibc 2.28, as
# the official builds do.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
if [[ ${1:-} != --inside ]]; then
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  # The mounts end with this namespace, before anything is removed.
  unshare --mount "$checkout/scripts/check-gpu-node.sh" --inside "$scratch"
  exit
fi

tools=$2/tools
create() { micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@"; }
create "$tools/lavapipe" mesa-lavapipe
export VK_ICD_FILENAMES=$tools/lavapipe/share/vulkan/icd.d/lvp_icd.x86_64.json
"$checkout/examples/gpu-node.sh" "$tools/new"
cp "$(command -v node)" "$tools/node"

for glibc in 2.28 2.34; do
  create "$2/$glibc" "sysroot_linux-64=$glibc" 'libstdcxx-ng=11'
  root=$2/$glibc/x86_64-conda-linux-gnu/sysroot
  cp --dereference "$2/$glibc"/lib/{libstdc++.so.6,libgcc_s.so.1} "$root/lib64"
  for folder in "$tools" "$checkout" /proc; do
    mkdir -p "$root$folder"
    mount --bind -o ro "$folder" "$root$folder"
  done
  # An empty file stands for a GPU.
  mkdir -p "$root/dev"
  touch "$root/dev/nvidia0"

  fit=("$checkout/dist/src/cli/main.js" fit "$checkout/examples/medical.csv" --model gcm1 --chains 16)
  chroot "$root" "$tools/node" "${fit[@]}" --engine gpujs 2>&1 | grep 'too old for WebGPU.*gpu-node.sh'
  chroot "$root" "$tools/new/bin/node" "${fit[@]}" --engine webgpu 2>&1 | grep 'Engine  *webgpu'
done
echo "Both systems are told the remedy, and it works."
