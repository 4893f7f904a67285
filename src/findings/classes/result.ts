/** What `latent-class` and `gom` add to a result. These names are a promise. */
import type { Estimate, Figure, ModelItem, ModelRespondent, ModelResult } from '../result.js';

export interface ClassResult extends ModelResult {
  /** Largest first. Every list by class is in this order. */
  classes: LatentClass[];
  /**
   * False if other shares and profiles would fit any such responses just as well. Every figure of a
   * class is then `null`, and every list of them empty.
   */
  identified: boolean;
  /** 1 less the memberships' mean entropy, as a share of its most: 1 if each is all in one class. */
  separation: Figure;
  items: (ModelItem & {
    /** By class, and then by label. One that the item does not offer has 0. */
    profile: Record<string, Estimate>[];
  })[];
  respondents: ClassRespondent[];
}

export interface LatentClass {
  /** Of the population; under `gom`, its mean membership. */
  share: Estimate | null;
  /** The respondents who belong to it more than to any other, and how far they do on average. */
  respondents: Figure;
  meanMembership: Figure;
  /** The chance of each label that the item offers. */
  items: { id: string; probabilities: Record<string, Estimate> }[];
}

export interface ClassRespondent extends ModelRespondent {
  /** From 1. `null` without a response. */
  likeliestClass: Figure;
  /** Under `latent-class`. */
  classProbabilities?: number[];
  /** Under `gom`. */
  membership?: Estimate[];
}

/** How far a respondent belongs to each class, under either model. */
export function membershipOf({ classProbabilities, membership }: ClassRespondent): number[] {
  return classProbabilities ?? membership?.map(({ mean }) => mean) ?? [];
}

export function isGraded({ respondents }: ClassResult): boolean {
  return 'membership' in respondents[0];
}
