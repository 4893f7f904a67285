/** The skills, and what the responses cannot say of them. */
import { pickDraws, readDraw } from '../../checks/subsample.js';
import { counted, quoteSome } from '../../data/phrases.js';
import { lineLength, type Responses } from '../../data/responses.js';
import { BOUNDARY } from '../../estimators/diagnosis/solution.js';
import { mean } from '../../math/vectors.js';
import { bitOf, profilesOf, sharesHaving } from '../../models/diagnosis/profiles.js';
import type { Design, Profile } from '../../models/diagnosis/profiles.js';
import type { Warning } from '../../platform/errors.js';
import type { Evidence } from '../assemble.js';
import { fixedAt } from '../estimates.js';
import type { Estimate, ModelResult } from '../result.js';
import { findContradictions } from './contradictions.js';
import type { DiagnosisResult, Skill } from './result.js';
import { contradictionText, identificationText } from './wording.js';

/** To tell a skill's prevalence from its items' slips and guesses (Xu & Zhang 2016). A trait stands for one. */
const FEWEST_ITEMS = 3;
const DRAWS = 4;

const NO_ERRORS = { sd: null, lower: null, median: null, upper: null };

export function addDiagnosisFindings(
  general: ModelResult,
  { model, estimates, run }: Evidence,
  design: Design,
): void {
  const result = general as DiagnosisResult;
  const { skills, needs } = design;
  const { prevalence, ...parameters } = result.parameters as Record<
    string,
    (Estimate | null)[] | undefined
  >;
  const isModelled = result.method !== 'cluster';
  result.parameters = isModelled ? (parameters as ModelResult['parameters']) : {};
  result.items.forEach((item, at) => {
    item.skills = needs[at].map((skill) => skills[skill]);
    item.penalties?.splice(needs[at].length);
  });

  const profiles = design.hasTrait ? [] : profilesOf(design);
  const shares = profiles.map((_, at) => parameters.share?.[at] ?? null);
  result.profiles =
    isModelled && profiles.length > 0
      ? profiles.map((own, at) => ({
          patterns: own.map((pattern) => skills.map((_, skill) => bitOf(pattern, skill)).join('')),
          share: shares[at],
        }))
      : null;
  const answering = result.respondents.filter(({ responses }) => responses > 0);
  result.skills = identify(design, model.data).map((skill, at) => {
    const { id, unidentified } = skill;
    const ofSample = (): Estimate => ({
      ...fixedAt(mean(answering.map(({ mastery }) => mastery[id]))),
      ...NO_ERRORS,
    });
    return {
      ...skill,
      prevalence: unidentified ? null : isModelled ? (prevalence?.[at] ?? null) : ofSample(),
      prevalenceRange:
        unidentified === 'hidden' && isModelled ? rangeOf(profiles, shares, at) : null,
      slip: parameters.skillSlip?.[at] ?? null,
      guess: parameters.skillGuess?.[at] ?? null,
    };
  });

  // Patterns that are alike share a profile, but any other cause leaves the profiles' shares open too.
  if (result.profiles && result.skills.some((own) => (own.unidentified ?? 'hidden') !== 'hidden')) {
    result.parameters.share = null;
    for (const profile of result.profiles) profile.share = null;
  }

  const blocks = run?.sample.blocks;
  const draws = blocks
    ? pickDraws(blocks, DRAWS).map((pick) => readDraw(blocks, 'categories', pick))
    : estimates.categories;
  result.contradictions = draws ? findContradictions(design, model.data, result.items, draws) : [];
  const messages = {
    'not-identified': identificationText(result),
    'q-matrix-contradicted': contradictionText(result),
  };
  for (const [code, message] of Object.entries(messages))
    if (message) result.warnings.push({ code, message });
  if (result.method === 'em') result.warnings.push(...boundaryWarnings(result));
}

/** An item that nobody answered tells nothing apart. */
function identify(
  whole: Design,
  { byItem }: Responses,
): Pick<Skill, 'id' | 'items' | 'twins' | 'unidentified'>[] {
  const design = { ...whole, needs: whole.needs.filter((_, item) => lineLength(byItem, item) > 0) };
  const { skills, needs } = design;
  const columns = skills.map((): number[] => []);
  needs.forEach((own, item) => {
    for (const skill of own) columns[skill].push(item);
  });
  const names = columns.map((column) => column.join());
  const profiles = design.hasTrait ? [] : profilesOf(design);
  return skills.map((id, at) => {
    const twins = skills.filter((_, other) => other !== at && names[other] === names[at]);
    const reasons = [
      ['hidden', sharesHaving(profiles, at).some((share) => share > 0 && share < 1)],
      ['same-items', twins.length > 0],
      ['few-items', columns[at].length + Number(design.hasTrait) < FEWEST_ITEMS],
    ] as const;
    return {
      id,
      items: columns[at].length,
      twins,
      unidentified: reasons.find(([, holds]) => holds)?.[0] ?? null,
    };
  });
}

/** Within each profile, nobody who can lack the skill has it; or everyone who can have it does. */
function rangeOf(
  profiles: readonly Profile[],
  shares: readonly (Estimate | null)[],
  skill: number,
): Skill['prevalenceRange'] {
  const [lowest, highest] = [Math.floor, Math.ceil].map((round) =>
    sharesHaving(profiles, skill).reduce(
      (sum, having, at) => sum + round(having) * (shares[at]?.mean ?? 0),
      0,
    ),
  );
  return { lowest, highest };
}

function boundaryWarnings({ model, items, skills }: DiagnosisResult): Warning[] {
  const isAtEnd = (estimate: Estimate | null): boolean =>
    estimate !== null && Math.min(estimate.mean, 1 - estimate.mean) < BOUNDARY;
  const [noun, owners] = model === 'nida' ? ['skill', skills] : ['item', items];
  const ids = owners
    .filter((own) =>
      [own.slip, ...(('penalties' in own ? own.penalties : null) ?? [own.guess])].some(isAtEnd),
    )
    .map(({ id }) => id);
  if (ids.length === 0) return [];
  const message =
    `For ${counted(ids.length, noun)}, an estimate lies on the boundary, at 0 or 1: ${quoteSome(ids)}. ` +
    'It has no standard error, and the true value is seldom so extreme.';
  return [{ code: 'boundary-estimates', message }];
}
