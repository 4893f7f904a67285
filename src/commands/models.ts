import { loadDefinition, MODEL_NAMES } from '../definitions/registry.js';
import { FORMAT_VERSION } from '../findings/result.js';
import { RUN_RULES, type RunOptions } from '../options/fit.js';
import { checkAllOptions } from '../options/rules.js';
import { takes } from './steps/problem.js';

/** What `models` returns, and `condorcet models --json` prints. */
export interface ModelsResult {
  formatVersion: number;
  models: {
    name: string;
    question: string;
    kind: 'consensus' | 'test';
    responses: 'binary' | 'labels' | 'levels' | 'numbers' | 'ranks';
    methods: string[];
    /** Those that describe it, as `fit` names them. */
    options: string[];
  }[];
}

/** Lists the built-in models, each with the question that it answers. */
export async function models(
  options: Pick<RunOptions, 'signal' | 'onProgress'> = {},
): Promise<ModelsResult> {
  checkAllOptions(options, { signal: RUN_RULES.signal, onProgress: RUN_RULES.onProgress });
  options.signal?.throwIfAborted();
  const definitions = await Promise.all(MODEL_NAMES.map((name) => loadDefinition(name)));
  return {
    formatVersion: FORMAT_VERSION,
    models: definitions.map((definition) => {
      const { name, question, kind, responses, methods, options: own } = definition;
      const marking = takes(definition, 'key') ? ['key'] : [];
      return {
        name,
        question,
        kind,
        responses,
        methods: [...methods],
        options: [...own, ...marking],
      };
    }),
  };
}
