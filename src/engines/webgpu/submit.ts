/** Sends dispatches to the device, many to a submission, but never so many as to hold it for long. */
import type { Device } from './device.js';

export interface Dispatch {
  readonly pipeline: GPUComputePipeline;
  /** Bind group 1: the kernel's inputs and responses. */
  readonly inputs: GPUBindGroup;
  readonly workgroups: readonly [number, number, number];
  /** Roughly, in response-sweeps. */
  readonly work: number;
}

/** The device starts on these while the host encodes the next. */
const DISPATCHES_PER_SUBMISSION = 256;

/** @param queue Each dispatch, with the offset of its sweep's clock in the cohort's first buffer. */
export function submit(
  device: Device,
  cohort: GPUBindGroup,
  queue: readonly (readonly [Dispatch, clock: number])[],
): void {
  for (let next = 0; next < queue.length;) {
    const end = Math.min(queue.length, next + DISPATCHES_PER_SUBMISSION);
    submitCommands(device, (encoder) => {
      const pass = encoder.beginComputePass();
      let [total, bound] = [0, -1];
      do {
        const [{ pipeline, inputs, workgroups, work }, clock] = queue[next++];
        if (clock !== bound) pass.setBindGroup(0, cohort, [(bound = clock)]);
        pass.setPipeline(pipeline);
        pass.setBindGroup(1, inputs);
        pass.dispatchWorkgroups(...workgroups);
        total += work;
      } while (next < end && total + queue[next][0].work <= device.habits.submissionWork);
      pass.end();
    });
  }
}

export function submitCommands(device: Device, encode: (encoder: GPUCommandEncoder) => void): void {
  const encoder = device.gpu.createCommandEncoder();
  encode(encoder);
  device.gpu.queue.submit([encoder.finish()]);
}
