/** Which model to use, and the figures behind that, after the paper's Table 1. */
import type { ComparedModel, CompareResult } from '../../findings/compare/result.js';
import { grouped } from '../../data/phrases.js';
import { facts, heading, note, paragraph, table, type Block, type Column } from './page.js';
import { dataSection } from './data.js';
import { percentage } from './score.js';
import { fixed, withError } from './wording.js';

export function summarizeComparison(result: CompareResult): Block[] {
  const { models } = result;
  return [
    ...choiceSection(result),
    ...predictionSection(models),
    ...dicSection(models),
    ...checksSection(models),
    ...scoreSection(models),
    ...runSection(result),
  ];
}

export function choiceSection(
  result: Pick<CompareResult, 'data'> & { choice: { verdict: string } },
): Block[] {
  return [
    ...dataSection(result),
    heading('Which model to use'),
    paragraph(result.choice.verdict),
    note(
      "gcm3 estimates each respondent's ability and bias and each item's difficulty. gcm2g " +
        'fixes bias at 0.5, gcm2d difficulty, and gcm1 both.',
    ),
  ];
}

/** So that a narrow column still tells the fits apart. */
function shortened(model: string): string {
  return model.replace(/ with (\d+) cultures?/, ' K=$1').replace(/ with (\d+) groups/, ' G=$1');
}

function byModel<Row extends { model: string }>(
  models: readonly Row[],
  ...columns: Column<Row>[]
): Block {
  return table(models, [{ title: 'Model', cell: ({ model }) => shortened(model) }, ...columns]);
}

function figures<Row = ComparedModel>(title: string, cell: (model: Row) => string): Column<Row> {
  return { title, isFigure: true, cell };
}

function predictionSection(models: readonly ComparedModel[]): Block[] {
  const columnsOf = (name: 'loo' | 'waic'): Column<ComparedModel>[] => [
    figures(name.toUpperCase(), (model) => withError(model[name].value, model[name].se, 1)),
    figures('Penalty', (model) => fixed(model[name].penalty, 1)),
    figures('Difference', (model) =>
      model === models[0] ? '' : withError(model[name].difference, model[name].differenceSe, 1),
    ),
  ];
  return [
    heading('Predicting each response from the others'),
    ...(models.some(({ model }) => shortened(model) !== model)
      ? [note('K counts cultures, and G known groups.')]
      : []),
    byModel(
      models,
      ...columnsOf('loo'),
      figures('High Pareto k', ({ loo }) => grouped(loo.paretoK.above)),
      figures('Draws', ({ loo }) => grouped(loo.draws)),
    ),
    byModel(models, ...columnsOf('waic')),
    note(
      'LOO and WAIC are two estimates of the deviance of a response that the fit has not seen, ' +
        'summed over the responses: lower is better. ± is one standard error. Judge by the ' +
        'differences, whose errors are far smaller. The penalty is the effective number of ' +
        'parameters. LOO is unreliable for a response with a high Pareto k.',
    ),
  ];
}

function dicSection(models: readonly ComparedModel[]): Block[] {
  return [
    heading('Deviance information criterion'),
    byModel(
      models,
      figures('At the estimate', ({ fit }) => fixed(fit.devianceAtEstimate, 1)),
      figures('Mean deviance', ({ fit }) => fixed(fit.meanDeviance, 1)),
      figures('Penalty', ({ fit }) => fixed(fit.penalty, 1)),
      figures('DIC', ({ fit }) => fixed(fit.dic, 1)),
      figures('Difference', (model) => (model === models[0] ? '' : fixed(model.dicDifference, 1))),
    ),
    note(
      'DIC is the deviance at the estimate plus twice the penalty. It takes the most probable ' +
        'key as known, so it is unsteady where the key is in doubt.' +
        (models.some(({ cultures }) => cultures > 1)
          ? " It takes each respondent's culture as known too, so do not choose their number by it."
          : ''),
    ),
  ];
}

function checksSection(models: readonly ComparedModel[]): Block[] {
  const [{ checks: first }] = models;
  if (first === null) return [];
  const misfits = (
    title: string,
    kind: 'responses' | 'respondents' | 'items',
  ): Column<ComparedModel> => figures(title, ({ checks }) => fixed(checks?.misfits[kind], 0));
  const pairs = ({ checks }: ComparedModel): string =>
    checks?.pairs ? percentage(checks.misfits.pairs / checks.pairs.tested) : '';
  return [
    heading('Do the models fit?'),
    byModel(
      models,
      figures('Overall p', ({ fit }) => fixed(fit.pValue, 2)),
      misfits('Responses', 'responses'),
      misfits('Respondents', 'respondents'),
      misfits('Items', 'items'),
      figures('Pairs', pairs),
    ),
    note(
      'Each model is set against data drawn from its own fit, and a small p means that it seldom ' +
        `gives data like these. The other columns count the p-values under ${fixed(first.misfits.level, 2)}; ` +
        "for pairs of respondents they are those of Yen's Q. The best of the models may still fit badly.",
    ),
  ];
}

export function scoreSection(models: readonly Pick<ComparedModel, 'model' | 'score'>[]): Block[] {
  const [{ score: first }] = models;
  if (first === null) return [];
  return [
    heading('Against the true answers'),
    byModel(
      models,
      figures('Right', ({ score }) => percentage(score?.accuracy)),
      figures('Brier score', ({ score }) => fixed(score?.brier, 3)),
    ),
    paragraph(`A majority vote gets ${percentage(first.majority.accuracy)} right.`),
    note('The true answers had no part in the fits or the choice.'),
  ];
}

function runSection({ models, seed, seconds }: CompareResult): Block[] {
  const converged = ({ convergence }: ComparedModel): string =>
    convergence === null ? '' : convergence.converged ? 'yes' : 'no';
  return [
    heading('Can these runs be trusted?'),
    byModel(
      models,
      { title: 'Converged', cell: converged },
      figures('Chains', ({ convergence }) => fixed(convergence?.chains, 0)),
      figures('Nested R-hat', ({ convergence }) => fixed(convergence?.maxNestedRhat, 3)),
      figures('Bulk ESS', ({ convergence }) => fixed(convergence?.minEssBulk, 0)),
      { title: 'Engine', cell: ({ engine }) => engine.name },
    ),
    facts(['Seed', seed], ['Time', `${fixed(seconds.total, 2)} s`]),
  ];
}
