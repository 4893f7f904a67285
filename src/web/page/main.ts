/** The page: responses in, a model chosen, a fit watched, and its report read. */
import { addThemeButton } from '../../report/page/theme.js';
import { ModelChoice } from './choice.js';
import { notice, part } from './controls.js';
import { start } from './jobs.js';
import { monitored } from './monitor.js';
import { Reading } from './reading.js';
import { Results } from './results.js';
import { offerSources } from './sources.js';

async function main(): Promise<void> {
  addThemeButton(part('theme'));
  const results = new Results();
  const [models] = await Promise.all([start('models', []).done, results.restore()]);
  const choice = new ModelChoice(models);
  const reading = new Reading((result) => {
    choice.show(result);
  });

  offerSources({
    onResponses(files, options, model) {
      choice.reset(model);
      reading.open(files, options);
    },
    onSavedRun: (files) => void monitored('open', files).then((done) => results.add(done)),
    simulate: (name, options) => start('simulate', [name, options]).done,
  });

  part('fit').addEventListener('click', () => {
    const { options, attachments } = choice.request(reading.responses);
    const study = {
      responses: reading.responses,
      attachments,
      options: { ...reading.options, ...options },
    };
    void monitored('fit', study).then((done) => results.add(done));
  });
}

main().catch((error: unknown) => {
  part('sources').append(notice(error));
});
