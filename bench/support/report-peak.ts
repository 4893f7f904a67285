/** Loaded with `--import`: writes the process's peak resident megabytes to the file `PEAK_FILE`. */
import { writeFileSync } from 'node:fs';

const file = process.env.PEAK_FILE;
process.on('exit', () => {
  if (file) writeFileSync(file, String(Math.round(process.resourceUsage().maxRSS / 1024)));
});
