/** Why there is no WebGPU adapter, and what to do about it. docs/guide/engines.md says the same at length. */
import { assetPath } from './assets.js';
import { messageOf } from './errors.js';
import type { Maker } from './gpu-cards.js';
import { shellPath } from './shell.js';

/** `reason` and `remedy` fit `EngineUnavailableError`. */
export interface NoAdapter {
  readonly found: false;
  readonly reason: string;
  readonly remedy: string;
}

const OR_CPU = 'Or use --engine simd.';

function ownNodeCommand(): string {
  return `${shellPath(assetPath('examples/gpu-node.sh'))} FOLDER, and put FOLDER/bin first on your PATH`;
}

/** @param maker Of a GPU that is there all the same. */
export function noDriver(maker: Maker | undefined): NoAdapter {
  if (maker === undefined) {
    const remedy = "Install your GPU's driver (on Linux, with Vulkan), or use --engine simd.";
    return { found: false, reason: 'no WebGPU adapter was found', remedy };
  }
  const remedy =
    maker === 'NVIDIA'
      ? `Install the Vulkan and EGL loaders (libvulkan1 and libegl1; on RHEL, vulkan-loader and libglvnd-egl); without root, run ${ownNodeCommand()}. ` +
        'If nvidia_icd.json is not in /usr/share/vulkan/icd.d, set VK_DRIVER_FILES to it; a container gets it with NVIDIA_DRIVER_CAPABILITIES=all.'
      : 'Install mesa-vulkan-drivers, and join the group that owns /dev/dri/renderD128.';
  return {
    found: false,
    reason: `Vulkan does not show the ${maker} GPU`,
    remedy: `${remedy} ${OR_CPU}`,
  };
}

export function wouldNotStart(error: unknown): NoAdapter {
  const message = messageOf(error).split('\n')[0];
  if (/^Cannot find module .*dawn\.node/.test(message)) {
    const reason = `the "webgpu" package has no build for ${process.platform} on ${process.arch}`;
    return { found: false, reason, remedy: 'Use --engine simd.' };
  }
  const lacking = /version `((?:GLIBC|GLIBCXX|CXXABI)_[\d.]+)' not found/.exec(message)?.[1];
  if (lacking === undefined) {
    const remedy = 'Install the optional "webgpu" package for this system, or use --engine simd.';
    return { found: false, reason: `WebGPU would not start (${message})`, remedy };
  }
  return {
    found: false,
    reason: `this system's ${lacking.startsWith('GLIBC_') ? 'glibc' : 'libstdc++'} is too old for WebGPU, which needs ${lacking}`,
    remedy: `For a Node.js with newer libraries from conda-forge, which needs no root, run ${ownNodeCommand()}. ${OR_CPU}`,
  };
}

/** @param allowed How many of NVIDIA's cards are ours, which is fewer than its driver shows. */
export function notAllotted(allowed: number): NoAdapter {
  return allowed === 0
    ? {
        found: false,
        reason: 'CUDA_VISIBLE_DEVICES names no whole GPU',
        remedy: `Set it to a GPU's number, or unset it. ${OR_CPU}`,
      }
    : {
        found: false,
        reason:
          "the driver would not keep to CUDA_VISIBLE_DEVICES, and the first GPU may be another job's",
        remedy: `Run in a container that has only your GPU, or unset the variable to take the first. ${OR_CPU}`,
      };
}
