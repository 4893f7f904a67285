import { findAdapter } from '../../src/platform/webgpu.js';

const search = await findAdapter();

if (!search.found && process.env.CONDORCET_REQUIRE_GPU === '1')
  throw new Error(`CONDORCET_REQUIRE_GPU is set, but ${search.reason}. ${search.remedy}`);

/** For `describe.skipIf(!hasAdapter)`. */
export const hasAdapter: boolean = search.found;
