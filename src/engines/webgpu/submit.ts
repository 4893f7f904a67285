/** Sends dispatches to the device, many to a submission, but never so many as to hold it for long. */
import type { Device } from './device.js';

export interface Dispatch {
  readonly pipeline: GPUComputePipeline;
  /** Bind group 1, if the kernel has one. */
  readonly extra?: GPUBindGroup;
  readonly workgroups: readonly [tasks: number, chains: number];
  /** Roughly, in response-sweeps. */
  readonly work: number;
}

/** The device starts on these while the host encodes the next. */
const DISPATCHES_PER_SUBMISSION = 256;

export function submit(
  device: Device,
  cohort: GPUBindGroup,
  dispatches: readonly Dispatch[],
): void {
  for (let next = 0; next < dispatches.length;) {
    const end = Math.min(dispatches.length, next + DISPATCHES_PER_SUBMISSION);
    submitCommands(device, (encoder) => {
      const pass = encoder.beginComputePass();
      pass.setBindGroup(0, cohort);
      let total = 0;
      do {
        const { pipeline, extra, workgroups, work } = dispatches[next++];
        pass.setPipeline(pipeline);
        if (extra) pass.setBindGroup(1, extra);
        pass.dispatchWorkgroups(workgroups[0], workgroups[1]);
        total += work;
      } while (next < end && total + dispatches[next].work <= device.submissionWork);
      pass.end();
    });
  }
}

export function submitCommands(device: Device, encode: (encoder: GPUCommandEncoder) => void): void {
  const encoder = device.gpu.createCommandEncoder();
  encode(encoder);
  device.gpu.queue.submit([encoder.finish()]);
}
