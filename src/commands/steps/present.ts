/** A fit as its model shows it. The writers are loaded only when they are used. */
import { definitionOf } from '../../definitions/registry.js';
import type { ModelFit } from '../../findings/fit.js';
import type { Report } from '../../report/document.js';
import type { Block } from '../../report/terminal/page.js';

export async function summaryOf(fit: ModelFit): Promise<Block[]> {
  const { summary } = await definitionOf(fit.settings.specification);
  return (await import('../../report/terminal/fit.js')).summarizeFit(fit, await summary?.());
}

/** @returns What draws the page, so that the caller can say what becomes of a failure. */
export async function reportOf(fit: ModelFit): Promise<() => string> {
  const [{ renderReport }, draft] = await Promise.all([
    import('../../report/html.js'),
    draftOf(fit),
  ]);
  return () => renderReport(draft());
}

export async function draftOf(fit: ModelFit): Promise<() => Report> {
  const { sections, kind } = await definitionOf(fit.settings.specification);
  const own = await sections?.();
  const classical =
    kind === 'consensus' ? await (await import('./classical.js')).classicalOf(fit) : undefined;
  const { fitReport } = await import('../../report/sections/fit-report.js');
  return () => fitReport({ ...fit, classical }, own);
}
