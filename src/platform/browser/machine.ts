import type * as node from '../machine.js';

/** Browsers do not say how much a tab may take, and some end it at not much more than this. */
const TAB_BYTES = 3 * 2 ** 30;

export const processorName: typeof node.processorName = () => 'the processor, in a browser';

export const availableCores: typeof node.availableCores = () => navigator.hardwareConcurrency;

export const machineMemory: typeof node.machineMemory = () => TAB_BYTES;

export const residentMemory: typeof node.residentMemory = () => NaN;

export const peakMemory: typeof node.peakMemory = () => NaN;
