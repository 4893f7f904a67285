/** The verdict in a fit's result. These names are a promise. */

export interface Trust {
  /** False if any reason `isDecisive`. */
  usable: boolean;
  /** One plain sentence. */
  verdict: string;
  /** Decisive ones first. The others say what is only rough, or was not checked. */
  reasons: Reason[];
  /** What to do about the first reason that has a remedy. */
  advice: string | null;
  /** The command that does so. `null` also where the responses were in memory, or piped in. */
  suggestion: string | null;
}

export interface Reason {
  code: string;
  /** Whether the chains, or a search's starts, agree; the model fits; or the data can say enough. */
  about: 'computation' | 'model' | 'data';
  isDecisive: boolean;
  message: string;
}

/** What a result holds until it has been judged. */
export function unjudged(): Trust {
  return {
    usable: false,
    verdict: '',
    reasons: [],
    advice: null,
    suggestion: null,
  };
}
