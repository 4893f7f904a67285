/** A diagnosis, in words. */
import { counted, grouped, quoteSome } from '../../data/phrases.js';
import type { Rule } from '../../models/diagnosis/profiles.js';
import type { DiagnosisSpecification } from '../../models/diagnosis/statement.js';
import type { Description } from '../description.js';
import type { Subject } from '../fit.js';
import type { ModelResult } from '../result.js';
import type { Finding } from '../wording/finding.js';
import { percentage, sentences } from '../wording/phrases.js';
import type { DiagnosisResult, Skill } from './result.js';

/** A probability of mastery from which a skill counts as had; and one less it, as lacked. */
export const SURE = 0.8;

export type Standing = 'has' | 'unsure' | 'lacks';

export function standingAt(mastery: number): Standing {
  return mastery >= SURE ? 'has' : mastery <= 1 - SURE ? 'lacks' : 'unsure';
}

export const CAUSES: Record<NonNullable<Skill['unidentified']>, string> = {
  hidden: 'no item needs it alone',
  'same-items': 'the same items need another',
  'few-items': 'too few items need it',
};

/** Empty if every skill is identified. */
export function identificationText({ skills, profiles }: DiagnosisResult): string {
  const lost = skills.filter(({ unidentified }) => unidentified);
  if (lost.length === 0) return '';
  const some = (own: readonly Skill[]): string => quoteSome(own.map(({ id }) => id));
  const [hidden, few] = ['hidden', 'few-items'].map((cause) =>
    lost.filter(({ unidentified }) => unidentified === cause),
  );
  const twins = skills.filter((skill) => skill.twins.length > 0);
  const patterns = 2 ** skills.length;
  return sentences(
    `The prevalence of ${grouped(lost.length)} of ${counted(skills.length, 'skill')} is not identified, so it is not given.`,
    hidden.length > 0 &&
      `No item needs ${hidden.length > 1 ? 'any of ' : ''}${some(hidden)} alone.`,
    profiles &&
      profiles.length < patterns &&
      `The Q-matrix tells apart only ${profiles.length} of the ${patterns} patterns of skills.`,
    twins.length > 0 &&
      `Each of ${some(twins)} is needed by just the same items as another skill, and cannot be told from it.`,
    few.length > 0 && `Too few items need ${some(few)}.`,
  );
}

/** Empty if there are none. */
export function contradictionText({ contradictions }: DiagnosisResult): string {
  const items = [...new Set(contradictions.map(({ item }) => item))];
  if (items.length === 0) return '';
  return `The responses contradict the Q-matrix for ${counted(items.length, 'item')}: ${quoteSome(items)}.`;
}

export function masteryFinding({ respondents, skills, method }: DiagnosisResult): Finding {
  const counts = { has: 0, unsure: 0, lacks: 0 };
  for (const { mastery } of respondents)
    for (const own of Object.values(mastery)) counts[standingAt(own)]++;
  const [has, unsure, lacks] = Object.values(counts).map((count) =>
    percentage(count / (respondents.length * skills.length)),
  );
  const question = 'Who has which skills?';
  const answer = `On average, a respondent has ${has} of the skills, and lacks ${lacks}.`;
  if (method === 'cluster')
    return {
      question,
      answer,
      detail: 'Clustering decides each one, even where no response bears on it.',
    };
  return {
    question,
    answer,
    detail: counts.unsure > 0 ? `Of the other ${unsure}, the responses cannot say.` : '',
    explanation: `“Has” is a probability of at least ${SURE}, and “lacks” is as sure the other way. Where no response bears on a skill, its probability comes from the respondent’s other skills, and from how common it is.`,
  };
}

const MODELS: Record<Rule, Record<'title' | 'source' | 'rule' | 'chances', string>> = {
  dina: {
    title: 'DINA model',
    source: 'Junker & Sijtsma, 2001',
    rule: 'An item took all of its skills.',
    chances: 'item’s slip and guess',
  },
  dino: {
    title: 'DINO model',
    source: 'Templin & Henson, 2006',
    rule: 'An item took any one of its skills.',
    chances: 'item’s slip and guess',
  },
  nida: {
    title: 'NIDA model',
    source: 'Junker & Sijtsma, 2001',
    rule: 'Each of an item’s skills had to be applied, at its own slip or guess.',
    chances: 'skill’s slip and guess',
  },
  rrum: {
    title: 'reduced RUM',
    source: 'Hartz, 2002',
    rule: 'Each skill that was lacking multiplied an item’s chance by a penalty.',
    chances: 'item’s slip and penalties',
  },
};

export function describeDiagnosis({
  result: { method },
  settings,
}: Subject<ModelResult>): Partial<Description> {
  const own = settings.specification as DiagnosisSpecification;
  const { name, skills, priors } = own;
  const { title, source, rule, chances } = MODELS[name];
  const [slip, guess] = [priors.slip, priors.guess].map((shapes) => `Beta(${shapes.join(', ')})`);
  const ofChances: Record<string, string> =
    name === 'rrum' ? { slip, penalties: guess } : { guess, 'slip as a share of 1 − guess': slip };
  const [population, ofPopulation]: [string, Record<string, string>] = !own.hasTrait
    ? [
        'Each pattern of skills had a share of its own.',
        { 'the shares': `Dirichlet(${priors.share})` },
      ]
    : [
        'Skills were independent given one normal ability, at log odds of that plus the skill’s ease (de la Torre & Douglas, 2004).',
        {
          ease: 'Normal(0, 1.5²)',
          'the abilities’ standard deviation': 'half-normal with a scale of 2',
        },
      ];
  const isModelled = method !== 'cluster';
  return {
    title: 'Cognitive diagnosis',
    model: `the ${title} with ${counted(skills.length, 'skill')}`,
    source: ` (${source})`,
    estimands: `each respondent’s skills${isModelled ? `, how common each skill is, and each ${chances}` : ''}`,
    // The skills' own tables name them, and leave out what is not identified.
    unreported: ['mastery', 'share', 'ease', 'skillSlip', 'skillGuess'],
    assumptions: {
      structure: isModelled ? [rule, population] : [],
      priors: method === 'mcmc' ? { ...ofChances, ...ofPopulation } : {},
      constraints: [],
    },
  };
}
