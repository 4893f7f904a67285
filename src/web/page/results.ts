/** The list of finished fits, and the one that is shown. */
import { flagsOf } from '../../options/command.js';
import { messageOf } from '../../platform/errors.js';
import { button, element } from '../../report/page/elements.js';
import type { Outcome } from '../contract.js';
import { commandPassage, download, input, notice, part, redraw } from './controls.js';
import { monitored } from './monitor.js';
import { forget, keep, keptOutcomes, type Kept } from './shelf.js';

const REPORT = 'report.html';

export class Results {
  /** The latest first. */
  private all: Kept[] = [];
  private shown: Kept | undefined;
  private readonly ticked = new Set<Kept>();
  private reportUrl = '';

  /** A browser that keeps nothing says so when there is something to keep. */
  async restore(): Promise<void> {
    this.all = (await keptOutcomes().catch(() => [])).reverse();
    this.show(this.all.at(0));
  }

  async add(outcome: Outcome | null): Promise<void> {
    if (outcome === null) return;
    const kept = { ...outcome, id: Date.now() };
    this.all.unshift(kept);
    // It is shown only once a reload could not lose it.
    await keep(kept).catch((error: unknown) => {
      part('monitor').append(
        notice(
          `This browser could not keep the fit (${messageOf(error)}). Download it before you leave.`,
        ),
      );
    });
    this.show(kept);
    part('shown').focus({ preventScroll: true });
    part('shown').scrollIntoView();
  }

  private async remove(outcome?: Kept): Promise<void> {
    await forget(outcome?.id);
    this.all = outcome ? this.all.filter((each) => each !== outcome) : [];
    this.ticked.clear();
    this.show(this.all.find((each) => each === this.shown) ?? this.all.at(0));
  }

  private show(outcome?: Kept): void {
    this.shown = outcome;
    part('results').hidden = outcome === undefined;
    this.drawList();
    URL.revokeObjectURL(this.reportUrl);
    part('shown').replaceChildren(...(outcome ? this.describe(outcome) : []));
  }

  private drawList(): void {
    const compare = button('Compare the ticked fits', () => {
      void monitored(
        'compareRuns',
        this.all.filter((each) => this.ticked.has(each)).reverse(),
      ).then((done) => this.add(done));
    });
    compare.disabled = this.ticked.size < 2;
    const forgetAll = button('Forget them all', () => void this.remove());
    redraw(
      part('list'),
      element('ul', {}, ...this.all.map((outcome) => this.entry(outcome))),
      element('p', { class: 'tools' }, compare, forgetAll),
    );
  }

  private entry(outcome: Kept): HTMLElement {
    const { id, kind, title, dataName, isUsable } = outcome;
    const tick = input(
      `tick-${id}`,
      { type: 'checkbox', 'aria-label': `Compare ${title}` },
      ({ checked }) => {
        this.ticked[checked ? 'add' : 'delete'](outcome);
        this.drawList();
      },
    );
    Object.assign(tick, { checked: this.ticked.has(outcome), disabled: kind !== 'fit' });
    const open = button(title, () => {
      this.show(outcome);
    });
    Object.assign(open, {
      name: `show-${id}`,
      className: 'link',
      ariaCurrent: String(outcome === this.shown),
    });
    const when = new Date(id).toLocaleString(undefined, {
      dateStyle: 'medium',
      timeStyle: 'short',
    });
    return element(
      'li',
      {},
      tick,
      open,
      element(
        'span',
        { class: isUsable ? 'usable' : 'doubtful' },
        isUsable ? 'usable' : 'in doubt',
      ),
      element('small', {}, element('bdi', {}, dataName), `, ${when}`),
      Object.assign(
        button('Forget', () => void this.remove(outcome)),
        { ariaLabel: `Forget ${title}` },
      ),
    );
  }

  private describe(outcome: Kept): Node[] {
    const { title, dataName, verdict, isUsable, account, command, folder } = outcome;
    const report = folder.find(([path]) => path === REPORT)?.[1];
    const frame = (): HTMLElement => {
      this.reportUrl = URL.createObjectURL(new Blob([report ?? ''], { type: 'text/html' }));
      // The report gets an origin of its own, so it cannot reach the other fits.
      const sandbox = 'allow-scripts allow-downloads allow-modals';
      return element('iframe', { title: 'The report', sandbox, src: this.reportUrl });
    };
    return [
      element('h3', {}, `${title}: `, element('bdi', {}, dataName)),
      element('p', { class: `verdict ${isUsable ? 'usable' : 'doubtful'}` }, verdict),
      ...this.suggestion(outcome),
      element('p', { class: 'note account' }, `${account}.`),
      element('p', { class: 'tools' }, 'Download:', ...downloads(outcome)),
      ...(command
        ? [element('p', { class: 'note' }, 'This command repeats it:'), commandPassage(command)]
        : []),
      report ? frame() : notice('The report could not be drawn. The tables are whole.'),
    ];
  }

  private suggestion({ next, study }: Outcome): Node[] {
    if (!next?.advice) return [];
    const { command: name, options = {} } = next.call ?? {};
    if (study === null || (name !== 'fit' && name !== 'compare'))
      return [element('p', {}, next.advice)];
    const follow = button('Do that', () => {
      void monitored(name, { ...study, options }).then((done) => this.add(done));
    });
    Object.assign(follow, {
      className: 'primary starts-jobs',
      title: `${name} ${flagsOf(options)}`,
    });
    return [element('p', {}, `${next.advice} `, follow)];
  }
}

function downloads({ kind, folder, study }: Outcome): HTMLElement[] {
  const tables = folder.filter(
    ([path]) => /^[^/]*\.(html|csv|json|tex)$/.test(path) && path !== 'run.json',
  );
  const inputs = study ? [...study.responses, ...study.attachments] : [];
  const given = inputs.map((file) => [file.name, file] as const);
  const files = [...tables, ...given].map(([name, file]) =>
    button(name, () => {
      download(name, file);
    }),
  );
  const run = button('the saved run', () => {
    void monitored('pack', 'run', folder).then((archive) => {
      if (archive) download('run.zip', archive);
    });
  });
  run.className = 'starts-jobs';
  return kind === 'fit' ? [...files, run] : files;
}
