/** Loaded with `--import`: writes what the process took to the file `PEAK_FILE`. */
import { writeFileSync } from 'node:fs';

const file = process.env.PEAK_FILE;
process.on('exit', () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const [wall, cpu] = [process.uptime(), (userCPUTime + systemCPUTime) / 1e6].map(Math.round);
  if (file) writeFileSync(file, `${wall} s, ${cpu} CPU s, peak ${Math.round(maxRSS / 1024)} MB`);
});
