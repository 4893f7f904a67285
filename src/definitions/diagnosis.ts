/** The cognitive diagnosis models: which skills does each respondent have? */
import { loadQMatrix } from '../data/q-matrix.js';
import type { Responses } from '../data/responses.js';
import { doubtDiagnosis } from '../findings/diagnosis/doubts.js';
import { addDiagnosisFindings } from '../findings/diagnosis/findings.js';
import { describeDiagnosis } from '../findings/diagnosis/wording.js';
import { MOST_SUMMED_SKILLS, type Design, type Rule } from '../models/diagnosis/profiles.js';
import {
  stateDiagnosis,
  usualPriors,
  type DiagnosisSpecification,
} from '../models/diagnosis/statement.js';
import { InputError } from '../platform/errors.js';
import { flagOf } from '../platform/option-rules.js';
import { defineModel, type Definition, type ModelRequest } from './definition.js';

const QUESTIONS: Record<Rule, string> = {
  dina: 'Which skills does each respondent have, if an item takes all of its skills?',
  dino: 'The same, if any one of an item’s skills is enough',
  nida: 'The same, if each skill has its own slip and guess, on whatever item',
  rrum: 'The same, if each skill that is lacking lowers an item’s chance by its own factor',
};

const PRIORS = ['slipPrior', 'guessingPrior', 'sharePrior'] as const;

export function defineDiagnosis(name: Rule): Definition {
  return defineModel<DiagnosisSpecification>({
    name,
    question: QUESTIONS[name],
    responses: 'binary',
    kind: 'test',
    options: ['qMatrix', ...PRIORS],
    methods: ['mcmc', 'em', 'cluster'],
    estimators: {
      em: async (design) =>
        (await import('../estimators/diagnosis/em.js')).patternEm(design as Design),
      cluster: async (design) =>
        (await import('../estimators/diagnosis/cluster.js')).sumScoreClustering(design as Design),
    },
    specify: (data, request) => specify(name, data, request),
    state: stateDiagnosis,
    findings(result, evidence, design) {
      addDiagnosisFindings(result, evidence, design as Design);
    },
    doubts: doubtDiagnosis,
    describe: describeDiagnosis,
    summary: async () => (await import('../report/terminal/diagnosis.js')).diagnosisSummary,
    sections: async () => (await import('../report/sections/diagnosis.js')).diagnosisSections,
  });
}

async function specify(
  name: Rule,
  data: Responses,
  { options, method, signal }: ModelRequest,
): Promise<DiagnosisSpecification> {
  if (options.qMatrix === undefined)
    throw new InputError(
      `--model ${name} needs --q-matrix: a row for each item, with a 1 under each skill that it needs.`,
    );
  const { columns: skills, rows } = await loadQMatrix(options.qMatrix, 'skill', data.items, signal);
  const needs = rows.map((row) => row.flatMap((mark, skill) => (mark ? skill : [])));
  const given = PRIORS.find((prior) => options[prior] !== undefined);
  if (given && method !== undefined && method !== 'mcmc')
    throw new InputError(
      `--method ${method} uses no prior. Drop ${flagOf(given)}, or use --method mcmc.`,
    );
  const most = MOST_SUMMED_SKILLS[method === 'em' ? method : 'mcmc'];
  const hasTrait = skills.length > most;
  const tooMany = `has a share for each pattern of up to ${most} skills, and there are ${skills.length}`;
  if (hasTrait && method === 'em')
    throw new InputError(`--method em ${tooMany}. Use --method mcmc, or cluster.`);
  if (hasTrait && options.sharePrior !== undefined)
    throw new InputError(`--share-prior is for a model that ${tooMany}. Drop it.`);

  const usual = usualPriors(name, skills.length);
  const {
    slipPrior: slip = usual.slip,
    guessingPrior: guess = usual.guess,
    sharePrior: share = usual.share,
  } = options;
  return {
    name,
    skills,
    needs,
    hasTrait,
    priors: { slip, guess, share },
    isSimulated: method === undefined,
  };
}
