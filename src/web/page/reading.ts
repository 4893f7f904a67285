/** Shows how the responses were read, and lets the user correct that. */
import type { InspectResult } from '../../commands/inspect.js';
import { counted, listed, quote } from '../../data/phrases.js';
import { button, element } from '../../report/page/elements.js';
import type { Options, Study } from '../contract.js';
import { field, input, notice, part, redraw, select, type Choice } from './controls.js';
import { JobError, start, type Running } from './jobs.js';
import {
  layoutOptions,
  LAYOUTS,
  roleOptions,
  ROLES,
  withRole,
  type Column,
  type Layout,
} from './roles.js';

/** More would make the page slow. The rest keep their roles. */
const SHOWN_COLUMNS = 300;

const KINDS: readonly Choice[] = [
  ['', 'what they seem to be'],
  ['multipleChoice', 'choices, in no order'],
  ['ordinal', 'ordered levels'],
  ['continuous', 'numbers'],
  ['ranked', 'ranks'],
];

export class Reading {
  responses: readonly File[] = [];
  options: Options = {};
  private result: InspectResult | null = null;
  /** As last read, or as the user has since set them. */
  private table: { layout: Layout; columns: readonly Column[] } | null = null;
  private running: Running<unknown> | undefined;

  /** @param onRead Is given `null` while there is no reading. */
  constructor(private readonly onRead: (result: InspectResult | null) => void) {}

  open(responses: readonly File[], options: Options = {}): void {
    Object.assign(this, { responses, options: {}, table: null });
    this.change(options);
  }

  private change(changes: Options): void {
    const given = Object.entries({ ...this.options, ...changes });
    this.options = Object.fromEntries(given.filter(([, value]) => value !== undefined));
    this.interrupt();
    part('reading').setAttribute('aria-busy', 'true');
    void this.read({ responses: this.responses, attachments: [], options: this.options });
  }

  private interrupt(): void {
    this.running?.cancel();
    this.onRead((this.result = null));
  }

  private async read(study: Study): Promise<void> {
    try {
      const result = await this.await(start('inspect', [study]));
      this.table = result.files[0];
      this.onRead((this.result = result));
      this.draw(summaryOf(result));
    } catch (error) {
      const { alternatives = [], command } = error instanceof JobError ? error.failure : {};
      if (!command)
        this.table ??= await this.await(start('glance', [study.responses[0]])).then(
          unread,
          () => null,
        );
      const choices = alternatives.map(([meaning, options]) =>
        button(`${meaning[0].toUpperCase()}${meaning.slice(1)}`, () => {
          this.change({ ...options });
        }),
      );
      this.draw(notice(error, element('p', { class: 'tools' }, ...choices)));
    }
  }

  private await<Value>(running: Running<Value>): Promise<Value> {
    this.running = running;
    return running.done;
  }

  private draw(head: HTMLElement): void {
    const { table } = this;
    const title = element('h3', {}, this.responses.map(({ name }) => name).join(', '));
    const rest = table
      ? [this.settings(table.layout), this.columns(table.layout, table.columns), this.finer()]
      : [];
    redraw(part('reading'), title, head, ...rest);
    part('reading').removeAttribute('aria-busy');
  }

  private settings(layout: Layout): HTMLElement {
    const kinds = KINDS.slice(1).map(([name]) => name);
    const { labels = [], yes = null } = this.result ?? {};
    const controls = [
      field(
        'Each row is',
        select('layout', LAYOUTS, layout, (value) => {
          if (this.table) this.table = { ...this.table, layout: value as Layout };
          this.change(layoutOptions(value as Layout));
        }),
      ),
      field(
        'The responses are',
        select('kind', KINDS, kinds.find((name) => this.options[name]) ?? '', (value) => {
          this.change({
            ...Object.fromEntries(kinds.map((name) => [name, name === value || undefined])),
            yes: undefined,
          });
        }),
      ),
    ];
    if (yes !== null) {
      const choices = labels.map(({ label }): Choice => [label, label]);
      controls.push(
        field(
          'Yes, or right, is',
          select('yes', choices, yes, (value) => {
            this.change({ yes: labels.find(({ label }) => label === value)?.values });
          }),
        ),
      );
    }
    return element('div', { class: 'fields' }, ...controls);
  }

  private columns(layout: Layout, columns: readonly Column[]): HTMLElement {
    const shown = columns.slice(0, SHOWN_COLUMNS);
    const roleOf = ({ name, role, reason }: Column, at: number): HTMLElement => {
      const isOffered = ROLES[layout].some(([value]) => value === role);
      const control = select(
        `role-${at + 1}`,
        ROLES[layout],
        isOffered ? role : 'other',
        (value) => {
          this.assign(layout, withRole(layout, columns, at, value as Column['role']));
        },
      );
      control.ariaLabel = `Role of ${name || `column ${at + 1}`}`;
      return element(
        'td',
        { class: isOffered ? role : 'other' },
        control,
        element('small', {}, reason),
      );
    };
    const row = (cells: HTMLElement[]): HTMLElement => element('tr', {}, ...cells);
    const head = row(
      shown.map(({ name }, at) =>
        element('th', { scope: 'col', dir: 'auto' }, name || `Column ${at + 1}`),
      ),
    );
    const body = (shown.at(0)?.cells ?? []).map((_, line) =>
      row(shown.map(({ cells }) => element('td', { dir: 'auto' }, cells[line]))),
    );
    const more = columns.length - shown.length;
    return element(
      'div',
      {
        class: 'scroll',
        tabindex: 0,
        role: 'region',
        'aria-label': 'The columns, and their first cells',
      },
      element(
        'table',
        {},
        element('thead', {}, head, row(shown.map(roleOf))),
        element('tbody', {}, ...body),
      ),
      more > 0 ? `And ${counted(more, 'more column')}.` : '',
    );
  }

  private assign(layout: Layout, columns: readonly Column[]): void {
    this.table = { layout, columns };
    const options = roleOptions(layout, columns);
    if (options) {
      this.change(options);
      return;
    }
    this.interrupt();
    const needed =
      layout === 'long' ? 'the respondent, the item and the response' : 'the responses';
    this.draw(element('p', { role: 'status' }, `Say which columns hold ${needed}.`));
  }

  private finer(): HTMLElement {
    const text = (name: string, label: string, isList = false): HTMLElement => {
      const value = [this.options[name] ?? []].flat().filter((each) => typeof each === 'string');
      return field(
        label,
        input(name, { type: 'text', value: value.join(', ') }, (control) => {
          const entries = control.value.split(',').map((each) => each.trim());
          this.change({
            [name]: control.value === '' ? undefined : isList ? entries : control.value,
          });
        }),
      );
    };
    const choice = (
      name: string,
      label: string,
      choices: readonly (readonly [unknown, string])[],
    ): HTMLElement => {
      const chosen = Math.max(
        0,
        choices.findIndex(([value]) => value === this.options[name]),
      );
      return field(
        label,
        select(
          name,
          choices.map(([, words], at) => [String(at), words]),
          String(chosen),
          (at) => {
            this.change({ [name]: choices[Number(at)][0] });
          },
        ),
      );
    };
    return element(
      'details',
      {},
      element('summary', {}, 'More about the file'),
      element(
        'div',
        { class: 'fields' },
        choice('header', 'The first row holds', [
          [undefined, 'what it seems to'],
          [true, 'names'],
          [false, 'responses'],
        ]),
        choice('blankIs', 'A blank cell is', [
          [undefined, 'missing'],
          ['no', 'No'],
        ]),
        text('ordinal', 'Levels, lowest first', true),
        text('missing', 'Codes for missing', true),
        text('dontKnow', 'The code for “don’t know”'),
        text('exclude', 'Respondents to leave out', true),
        text('sheet', 'Sheet of the workbook'),
      ),
    );
  }
}

function summaryOf({
  respondents,
  items,
  responses,
  labels,
  files,
  warnings,
}: InspectResult): HTMLElement {
  const kinds =
    labels.length > 0
      ? listed(
          labels.map(({ label }) => quote(label)),
          'or',
        )
      : 'numbers';
  const size = `${counted(respondents, 'respondent')} gave ${counted(responses, 'response')} to ${counted(items, 'item')}: ${kinds}.`;
  const notes = [
    ...files[0].leftOut.map(({ count, reason }) => `${counted(count, 'row')} left out: ${reason}.`),
    ...warnings.map(({ message }) => message),
  ];
  return element(
    'div',
    { role: 'status' },
    element('p', {}, size),
    ...notes.map((note) => element('p', { class: 'note' }, note)),
  );
}

/** A start for the user's corrections: ids, and then items. */
function unread([names = [], ...rows]: string[][]): { layout: Layout; columns: Column[] } {
  const columns = names.map((name, at): Column => ({
    name,
    role: at === 0 ? 'respondent' : 'response',
    reason: '',
    cells: rows.map((row) => row[at] ?? ''),
  }));
  return { layout: 'wide', columns };
}
