/** However few the responses, every respondent and item has true parameters to draw. */
import type { Values } from '../../model/point.js';
import { runOnWorker } from '../../platform/threads.js';
import { settleSetting, type SettingOptions, type Side } from './given-parameters.js';
import { settleTruth, type Truth } from './given-state.js';
import type { LoadedParameters } from './parameters-file.js';

/** So many respondents and items take about as long to draw as a worker takes to start. */
const MANY_UNITS = 50_000;

interface Request {
  readonly given: LoadedParameters;
  readonly options: SettingOptions;
  readonly size: Record<Side, number>;
  readonly seed: string;
}

export async function drawTruth(
  given: LoadedParameters,
  { signal, ...all }: SettingOptions & { readonly signal?: AbortSignal },
  size: Record<Side, number>,
  seed: string,
): Promise<Truth> {
  const plain = Object.entries(all).filter(
    ([name, value]) => name !== 'parameters' && typeof value !== 'function',
  );
  const request = { given, options: Object.fromEntries(plain), size, seed };
  const service = { module: 'commands/simulate/draw-truth.js', type: TruthDrawer };
  const values =
    size.respondents + size.items < MANY_UNITS
      ? new TruthDrawer(request).run()
      : await runOnWorker(service, request, signal);
  // Ids are quicker to make again than to send.
  return { ...settleSetting(given, all, size), values };
}

export class TruthDrawer {
  constructor(private readonly request: Request) {}

  run(): Values {
    const { given, options, size, seed } = this.request;
    return settleTruth(given, settleSetting(given, options, size), seed);
  }
}
