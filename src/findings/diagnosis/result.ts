/** What `dina`, `dino`, `nida` and `rrum` add to a result. These names are a promise. */
import type { Estimate, ModelItem, ModelRespondent, ModelResult } from '../result.js';

export interface DiagnosisResult extends ModelResult {
  /** In the order of the Q-matrix. */
  skills: Skill[];
  /** `null` under a trait, and by `cluster`. */
  profiles: SkillProfile[] | null;
  /** The clearest first. */
  contradictions: Contradiction[];
  items: DiagnosisItem[];
  respondents: DiagnosisRespondent[];
}

export interface Skill {
  id: string;
  /** How many items with responses need it. */
  items: number;
  /** The share of the population that has it; `null` if it is `unidentified`. */
  prevalence: Estimate | null;
  /** Why the responses cannot say how common it is. */
  unidentified: 'same-items' | 'few-items' | 'hidden' | null;
  /** Where it is `hidden` by other skills: every prevalence between these fits equally well. */
  prevalenceRange: { lowest: number; highest: number } | null;
  /** The skills that just the same items need. */
  twins: string[];
  /** Under `nida`. */
  slip: Estimate | null;
  guess: Estimate | null;
}

/** Patterns that the Q-matrix cannot tell apart, and their share together. */
export interface SkillProfile {
  /** Each has a 0 or a 1 for each skill in turn. */
  patterns: string[];
  /** `null` if a skill is unidentified for another cause than being `hidden`. */
  share: Estimate | null;
}

/** An entry of the Q-matrix that the responses speak against. */
export interface Contradiction {
  item: string;
  skill: string;
  /** What the Q-matrix says. */
  isMarked: boolean;
  /** The shares right with the skill and without it, where the item's other skills leave it to decide. */
  rightWith: number;
  rightWithout: number;
  /** How far the evidence goes, in standard errors. */
  z: number;
}

export interface DiagnosisItem extends ModelItem {
  skills: string[];
  /** The chance of a wrong response with all of its skills, and of a right one with none. */
  slip: Estimate | null;
  guess: Estimate | null;
  /** Under `rrum`, for each of its `skills`: what lacking it multiplies the chance by. */
  penalties?: (Estimate | null)[];
}

export interface DiagnosisRespondent extends ModelRespondent {
  /** By skill: the probability of having it. */
  mastery: Record<string, number>;
}
