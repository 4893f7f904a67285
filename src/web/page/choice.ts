/** The choice of a model by its question, and of what else it takes. */
import type { InspectResult } from '../../commands/inspect.js';
import { element } from '../../report/page/elements.js';
import type { ListedModel, Options } from '../contract.js';
import { field, input, part, redraw, select, type Choice } from './controls.js';

const HEADINGS = { consensus: 'Nobody knows the answers', test: 'The scoring is known' };

/** A model shows those that it takes. */
const FILES = { key: 'Key, to mark raw choices', known: 'Known answers', qMatrix: 'Q-matrix' };
const COUNTS = { classes: 'Classes', factors: 'Factors' };

const ENGINES: readonly Choice[] = [
  ['', 'the faster'],
  ['simd', 'the processor'],
  ['webgpu', 'the GPU'],
];

export class ModelChoice {
  private reading: InspectResult | null = null;
  /** `undefined` is the one that the reading suggests. */
  private picked: string | undefined;
  /** Kept as models change, since several take the same. */
  private readonly values = new Map<string, unknown>();

  constructor(private readonly models: readonly ListedModel[]) {}

  /** For new responses. */
  reset(model?: string): void {
    this.picked = model;
    this.values.clear();
  }

  show(reading: InspectResult | null): void {
    this.reading = reading;
    (part('choice') as HTMLFieldSetElement).disabled = reading === null;
    if (reading === null) return;
    part('choice').hidden = false;
    const groups = Object.entries(HEADINGS).map(([kind, heading]) =>
      element(
        'fieldset',
        {},
        element('legend', {}, heading),
        ...this.models
          .filter((model) => model.kind === kind && this.isOffered(model))
          .map((model) => this.radio(model)),
      ),
    );
    redraw(part('models'), ...groups.filter(({ childElementCount }) => childElementCount > 1));
    this.drawOptions();
  }

  /** What the chosen model is given, of all that has been set. */
  request(responses: readonly File[]): { options: Options; attachments: File[] } {
    const { name, methods } = this.model;
    const shown = [...part('options').querySelectorAll('[name]')].map((control) =>
      control.getAttribute('name'),
    );
    const files = [...responses, ...this.values.values()].filter((each) => each instanceof File);
    // Options name files, so no two may have one name.
    const apart = (option: string, file: File): File =>
      files.filter((each) => each.name === file.name).length > 1
        ? new File([file], `${option}-${file.name}`)
        : file;
    const given = [...this.values]
      .filter(
        ([option, value]) =>
          shown.includes(option) && (option !== 'method' || methods.includes(value as string)),
      )
      .map(
        ([option, value]) =>
          [option, value instanceof File ? apart(option, value) : value] as const,
      );
    const options = given.map(
      ([option, value]) => [option, value instanceof File ? value.name : value] as const,
    );
    return {
      options: {
        ...(name !== this.reading?.model && { model: name }),
        ...Object.fromEntries(options),
      },
      attachments: given.map(([, value]) => value).filter((value) => value instanceof File),
    };
  }

  private get model(): ListedModel {
    const offered = this.models.filter((model) => this.isOffered(model));
    const named = (wanted?: string): ListedModel | undefined =>
      offered.find(({ name }) => name === wanted);
    return named(this.picked) ?? named(this.reading?.model) ?? offered[0];
  }

  /** A model of right and wrong takes choices too, given a key. */
  private isOffered({ responses }: ListedModel): boolean {
    const { model, labels = [] } = this.reading ?? {};
    const given = this.models.find(({ name }) => name === model)?.responses;
    if (labels.length === 0) return responses === given;
    if (responses === 'levels') return labels.length > 2 || given === 'levels';
    return responses === 'labels' || (responses === 'binary' && given !== 'levels');
  }

  private radio({ name, question }: ListedModel): HTMLElement {
    const control = input('model', { type: 'radio', value: name }, () => {
      this.picked = name;
      this.drawOptions();
    });
    control.checked = name === this.model.name;
    return element(
      'label',
      { class: 'model' },
      control,
      element('span', {}, question),
      element('code', {}, name),
    );
  }

  private drawOptions(): void {
    const { options, methods } = this.model;
    const taken = (labels: Readonly<Record<string, string>>): [string, string][] =>
      Object.entries(labels).filter(([name]) => options.includes(name));
    const finer = [
      this.choose(
        'method',
        'Method',
        methods.map((method) => [method === 'mcmc' ? '' : method, method]),
      ),
      ...taken({ cultures: 'Cultures' }).map(([name, label]) => this.number(name, label)),
      ...taken({ hierarchical: 'Learn the priors from the data' }).map(([name, label]) =>
        this.tick(name, label),
      ),
      ...taken({ covariates: 'Columns that may explain ability' }).map(([name, label]) =>
        this.columns(name, label),
      ),
      this.number('chains', 'Chains'),
      this.number('draws', 'Draws of each chain'),
      this.text('seed', 'Seed'),
      this.choose('engine', 'Run on', ENGINES),
    ];
    redraw(
      part('options'),
      element(
        'div',
        { class: 'fields' },
        ...taken(COUNTS).map(([name, label]) => this.number(name, label)),
        ...taken(FILES).map(([name, label]) => this.file(name, label)),
      ),
      element(
        'details',
        {},
        element('summary', {}, 'Finer options'),
        element('div', { class: 'fields' }, ...finer),
      ),
    );
  }

  private set(name: string, value: unknown): void {
    if (value === undefined || value === '' || value === false) this.values.delete(name);
    else this.values.set(name, value);
  }

  private textOf(name: string): string {
    const value = this.values.get(name);
    return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  }

  private choose(name: string, label: string, choices: readonly Choice[]): HTMLElement {
    const chosen = choices.find(([value]) => value === this.textOf(name)) ?? choices[0];
    return field(
      label,
      select(name, choices, chosen[0], (value) => {
        this.set(name, value);
      }),
    );
  }

  private text(name: string, label: string): HTMLElement {
    return field(
      label,
      input(name, { type: 'text', value: this.textOf(name) }, ({ value }) => {
        this.set(name, value);
      }),
    );
  }

  private number(name: string, label: string): HTMLElement {
    return field(
      label,
      input(name, { type: 'number', min: 1, value: this.textOf(name) }, ({ value }) => {
        this.set(name, value && Number(value));
      }),
    );
  }

  private tick(name: string, label: string): HTMLElement {
    const control = input(name, { type: 'checkbox' }, ({ checked }) => {
      this.set(name, checked);
    });
    control.checked = this.values.has(name);
    return field(label, control);
  }

  private columns(name: string, label: string): HTMLElement {
    const unused =
      this.reading?.files[0].columns.filter((column) => column.role === 'other' && column.name) ??
      [];
    const control = element('select', { name, multiple: '' });
    const chosen = (this.values.get(name) ?? []) as string[];
    control.append(
      ...unused.map(
        (column) => new Option(column.name, column.name, false, chosen.includes(column.name)),
      ),
    );
    control.addEventListener('change', () => {
      const names = [...control.selectedOptions].map(({ value }) => value);
      this.set(name, names.length > 0 && names);
    });
    return Object.assign(field(label, control), { hidden: unused.length === 0 });
  }

  private file(name: string, label: string): HTMLElement {
    const control = input(name, { type: 'file' }, ({ files }) => {
      this.set(name, files?.[0]);
    });
    const [chosen, held] = [this.values.get(name), new DataTransfer()];
    if (chosen instanceof File) held.items.add(chosen);
    control.files = held.files;
    return field(label, control);
  }
}
