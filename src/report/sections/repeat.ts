/** The command that repeats a run, and what could keep it from doing so exactly. */
import { paragraph, type Block } from '../document.js';
import type { Request } from '../../options/request.js';
import { callOf, commandOf, hasCommand } from '../../options/command.js';
import type { ModelFit } from '../../findings/fit.js';
import { sentences } from '../../findings/wording/phrases.js';

/** For a run that needs a folder. */
const FOLDER = 'repeated';

export function repeatBlocks({ result, settings, chains }: ModelFit): Block[] {
  const { request } = settings;
  if (request === undefined) return [];
  const { seed, engine, shard } = result;
  const options: Record<string, unknown> = { ...request.options, seed };
  if (!chains) return repetition('fit', { ...request, options }, { engine: engine.name });

  // What the defaults came to may differ on another machine.
  const { plan, stoppedBy, sample, warmup } = chains.run;
  Object.assign(options, {
    engine: engine.name,
    chains: plan.shard?.allChains ?? plan.chains,
    superchainSize: plan.superchainSize,
  });
  // A merged run has the request of its first shard.
  if (shard === null) delete options.shard;
  else options.out = FOLDER;
  // A limit that is never reached can still shorten a later sample of a run that chooses its length.
  const isPlanned =
    options.draws !== undefined || (plan.budget !== null && sample.draws === plan.draws);
  const isTimed = stoppedBy === 'time-limit';
  const hasAllDraws = sample.running === null;
  if (!isTimed && isPlanned && warmup === plan.warmup && hasAllDraws) delete options.timeLimit;

  // Which draws are kept, if not all, follows from the number that was first asked for.
  if (options.draws !== undefined && hasAllDraws) options.draws = plan.draws;
  if (plan.budget !== null || options.draws === plan.draws)
    return repetition('fit', { ...request, options }, { engine: engine.name, isTimed });
  const first = { ...request, options: { ...options, out: FOLDER } };
  const extension = { files: [FOLDER], options: { draws: plan.draws } };
  return repetition('fit', first, { engine: engine.name, isTimed, extension });
}

interface Circumstances {
  /** `null` if it was left to choose, and the fits differ in it. */
  readonly engine?: string | null;
  /** A time limit ended it, perhaps one of `resume`. */
  readonly isTimed?: boolean;
  /** What `resume` was then asked. */
  readonly extension?: Request;
}

export function repetition(
  verb: string,
  request: Request,
  { engine, isTimed = false, extension }: Circumstances = {},
): Block[] {
  const { files, options } = request;
  const write = hasCommand(request) ? commandOf : callOf;
  const lines = [write(verb, request), ...(extension ? [write('resume', extension)] : [])];
  const text = sentences(
    write === commandOf
      ? 'This repeats the run, from the same folder and files.'
      : 'This call of the library repeats the run, given the same responses.',
    files?.includes('-') && 'Give it the same standard input.',
    engine === null &&
      'A machine that picks other engines gives the same within Monte Carlo error.',
    engine?.endsWith('webgpu') && 'Another model of GPU gives the same within Monte Carlo error.',
    (isTimed || options.timeLimit !== undefined) &&
      'Under a time limit, the result is the same only within Monte Carlo error.',
    extension && 'It is exact if the run had finished before it was extended.',
  );
  return [paragraph(text), { kind: 'code', text: lines.join('\n') }];
}
