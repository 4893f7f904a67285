/** The README and docs/, as pages of fenced blocks. */
import { readdirSync, readFileSync } from 'node:fs';

export const PAGES = [
  'README.md',
  ...readdirSync('docs', { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
].map((path) => {
  const text = readFileSync(path, 'utf8');
  // A block of data names its file after its language: "```json priors.json".
  const blocks = [...text.matchAll(/^```(\w*) ?(.*)\n([^]*?)^```$/gm)].map(
    ([, language, file, code]) => ({ language, file, code }),
  );
  return { path, blocks, prose: text.replace(/^```[^]*?^```$/gm, '') };
});

/** A shell block's commands, with continued lines joined. */
export function commandsOf({ code }) {
  return code.replaceAll('\\\n', ' ').split('\n').filter(Boolean);
}
