/** An adaptive test: which items are open, and when to stop. */
import { idLookup } from '../../data/matching.js';
import { quote, quoteSome } from '../../data/phrases.js';
import { choicesOf, levelsOf, lineLength, type Responses } from '../../data/responses.js';
import { sameMeaning, valueKey } from '../../data/values.js';
import { fixedAt } from '../../findings/estimates.js';
import type { ModelFit } from '../../findings/fit.js';
import type { Estimate } from '../../findings/result.js';
import { InputError, type Warning } from '../../platform/errors.js';
import { isPositive, TEXT, wholeNumber, type Rule } from '../../platform/option-rules.js';
import { AbilityFilter } from '../../prediction/adaptive.js';
import { checkArguments, doubtsOfRun, reopenAny } from '../steps/reopen.js';
import { bankOf, type Bank } from './bank.js';
import type { AdaptiveTest, TestItem, TestOptions, TestResponse, TestState } from './contract.js';

export const TEST_RULES: Record<string, Rule> = {
  standardError: [isPositive, 'a number above 0, such as 0.3'],
  mostItems: wholeNumber(1, 1_000_000),
  group: TEXT,
};

/**
 * Starts an adaptive test on the items of a saved item response fit.
 *
 * @throws InputError if the run is damaged or unfinished, or measures no ability.
 */
export async function startTest(path: string, options: TestOptions = {}): Promise<AdaptiveTest> {
  checkArguments([path], options, TEST_RULES);
  return openTest(path, options);
}

export async function openTest(path: string, options: TestOptions): Promise<Test> {
  const fit = await reopenAny(path, options, { checks: false });
  return new Test(fit, await bankOf(fit, options.group), options);
}

export class Test implements AdaptiveTest {
  readonly model: string;
  readonly warnings: Warning[];
  /** Nothing is known of an item that nobody in the run answered, so it is never asked. */
  readonly askable: readonly number[];
  private readonly data: Responses;
  private readonly filter: AbilityFilter;
  private readonly findItem: (id: string) => number | undefined;
  private open = new Set<number>();
  private responses: TestState['responses'] = [];

  constructor(
    fit: ModelFit,
    readonly bank: Bank,
    private readonly rule: TestOptions,
  ) {
    const { items, byItem } = (this.data = fit.data);
    this.model = fit.result.model;
    this.warnings = doubtsOfRun(fit);
    this.askable = [...items.keys()].filter((item) => lineLength(byItem, item) > 0);
    this.filter = new AbilityFilter(bank.model, bank.ability, bank.draws);
    this.findItem = idLookup(items);
    this.restart();
  }

  restart(): void {
    this.filter.restart();
    this.open = new Set(this.askable);
    this.responses = [];
  }

  next(): TestItem | null {
    if (this.state().stoppedBy !== null) return null;
    const { data } = this;
    const item = this.filter.bestOf(this.open);
    return {
      id: data.items[item],
      text: data.itemTexts?.[item] ?? null,
      labels: data.marking?.labels.filter(Boolean) ?? choicesOf(data, item),
    };
  }

  answer(id: string, response: TestResponse): TestState {
    const item = this.findItem(id);
    if (item === undefined) throw new InputError(`The run has no item ${quote(id)}.`);
    if (!this.open.has(item))
      throw new InputError(
        `${quote(id)} has been asked already, or nobody in the run answered it.`,
      );
    if (response !== null) {
      const { items, marking } = this.data;
      const { labels } = marking ?? this.data;
      const label = labelOf(
        marking ? { items, labels, multipleChoice: true } : this.data,
        item,
        response,
      );
      this.filter.add(item, marking ? Number(label === marking.key[item]) : label);
      this.responses.push({ item: items[item], response: labels[label], ability: this.ability() });
    }
    this.open.delete(item);
    return this.state();
  }

  state(): TestState {
    const { standardError = 0.3, mostItems = Infinity } = this.rule;
    const ability = this.responses.at(-1)?.ability ?? this.ability();
    const reasons = [
      ['standard-error', (ability.sd as number) <= standardError],
      ['most-items', this.responses.length >= mostItems],
      ['no-items', this.open.size === 0],
    ] as const;
    const stoppedBy = reasons.find(([, holds]) => holds)?.[0] ?? null;
    return { ability, responses: [...this.responses], stoppedBy };
  }

  private ability(): Estimate {
    const marginal = this.filter.estimate();
    return { ...fixedAt(marginal.mean), ...marginal };
  }
}

/** By any of the spellings that the run's file had; between two labels, also by any usual Yes or No. */
function labelOf(
  data: Pick<Responses, 'items' | 'labels' | 'choices' | 'source' | 'multipleChoice'>,
  item: number,
  response: NonNullable<TestResponse>,
): number {
  const key = valueKey(response);
  const keysOf = (label: number): string[] =>
    [data.labels[label], ...(data.source?.values.at(label) ?? [])].map(valueKey);
  const levels = levelsOf(data, item);
  const label =
    levels.find((each) => keysOf(each).includes(key)) ??
    levels.find(
      (each) => !data.multipleChoice && keysOf(each).some((own) => sameMeaning(own, key)),
    );
  if (label !== undefined) return label;
  throw new InputError(
    `${quote(data.items[item])} takes ${quoteSome(choicesOf(data, item))}, not ${quote(String(response))}.`,
  );
}
