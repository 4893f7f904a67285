import { Help } from 'commander';

const WIDEST_TERM = 24;

/** One long flag would squeeze every description, so such a flag gets a line of its own. */
export const HELP_LAYOUT: Partial<Help> = {
  formatItem(term, termWidth, description, helper) {
    const width = Math.min(termWidth, WIDEST_TERM);
    const item = (shown: string): string =>
      Help.prototype.formatItem.call(helper, shown, width, description, helper);
    return term.length <= width ? item(term) : `  ${term}\n${item('')}`;
  },
};
