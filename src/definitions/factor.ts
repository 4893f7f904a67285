/** Factor analysis of responses that are numbers. */
import type { Responses } from '../data/responses.js';
import { doubtFactors } from '../findings/factor/doubts.js';
import { addFactorFindings } from '../findings/factor/findings.js';
import type { FactorResult } from '../findings/factor/result.js';
import { describeFactors } from '../findings/factor/wording.js';
import type { ModelResult } from '../findings/result.js';
import type { Subject } from '../findings/fit.js';
import { alignerOf } from '../models/factor/align.js';
import { requireIdentified } from '../models/factor/identification.js';
import {
  forItemsOf,
  scalesOf,
  steadied,
  type FactorSpecification,
} from '../models/factor/specification.js';
import { stateFactor } from '../models/factor/statement.js';
import type { Specification } from '../models/model.js';
import { InputError } from '../platform/errors.js';
import { defineModel, type ModelRequest } from './definition.js';

type Own = Specification & FactorSpecification;

export const FACTOR = defineModel<FactorSpecification>({
  name: 'factor',
  question: 'Which few factors lie behind some measurements?',
  responses: 'numbers',
  kind: 'test',
  options: ['factors', 'rotation', 'qMatrix', 'group', 'covariates'],
  // Over the scores too there is no maximum: they can fit one item exactly (Anderson & Rubin 1956).
  methods: ['mcmc', 'em', 'mcem'],
  estimators: {
    em: async (own) => (await import('../estimators/factor/estimate.js')).byMaximum(own as Own),
    mcem: async (own) => (await import('../estimators/factor/estimate.js')).byMcem(own as Own),
  },
  async specify(data, request) {
    if (data.covariates && request.method !== 'mcmc')
      throw new InputError('--model factor takes --covariates only by --method mcmc.');
    const spec = { ...(await structureOf(data, request)), ...scalesOf(data) };
    if (request.method !== undefined) requireIdentified(data, spec);
    if (request.method === undefined || request.method === 'em') return spec;
    const { roughLoadings } = await import('../estimators/factor/maximize.js');
    return steadied(spec, await roughLoadings(data, spec, request.signal));
  },
  state(model, spec) {
    stateFactor(model, forItemsOf(model.responses, spec));
  },
  aligner: alignerOf,
  findings(result, evidence, own) {
    addFactorFindings(result, evidence, own as Own);
  },
  async examine(fit: Subject<ModelResult>, signal) {
    const { examineFactors } = await import('../findings/factor/examine.js');
    await examineFactors(fit as Subject<FactorResult>, fit.settings.specification as Own, signal);
  },
  doubts: doubtFactors,
  describe: ({ result, settings }) =>
    describeFactors(result as FactorResult, settings.specification as Own),
  summary: async () => (await import('../report/terminal/factors.js')).factorSummary,
  sections: async () => (await import('../report/sections/factors.js')).factorSections,
});

async function structureOf(
  { items }: Responses,
  { options: { factors, rotation, qMatrix }, signal }: ModelRequest,
): Promise<Omit<FactorSpecification, 'centres' | 'scales'>> {
  if (qMatrix === undefined) {
    const ids = Array.from({ length: factors ?? 1 }, (_, at) => `factor${at + 1}`);
    const all = ids.map(() => items.map(() => 1));
    const turned = ids.length > 1 && { rotation: rotation ?? 'varimax' };
    return { factors: ids, isConfirmatory: false, isFree: all, markers: all, ...turned };
  }
  if (rotation)
    throw new InputError('--q-matrix leaves the factors no room to rotate. Drop --rotation.');
  const { loadQMatrix } = await import('../data/q-matrix.js');
  const { columns, rows } = await loadQMatrix(qMatrix, 'factor', items, signal);
  if (columns.length !== (factors ?? columns.length))
    throw new InputError(
      `--q-matrix has ${columns.length} factors, and not ${factors}. Drop --factors.`,
    );
  const isFree = columns.map((_, at) => rows.map((row) => row[at]));
  return { factors: columns, isConfirmatory: true, isFree, markers: isFree };
}
