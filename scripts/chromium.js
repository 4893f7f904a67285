// Starts a Chromium that is installed already, for the report's test and its picture.
import { existsSync } from 'node:fs';

const PLACES = [
  '/usr/bin/chromium',
  '/usr/bin/google-chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

export function findChromium() {
  return process.env.CHROMIUM ?? PLACES.find((path) => existsSync(path));
}

export async function launchChromium(options = {}) {
  const { launch } = await import('puppeteer-core');
  // It opens only our own files, and a container seldom allows its sandbox.
  const args = ['--no-sandbox', '--disable-gpu'];
  return launch({ executablePath: findChromium(), pipe: true, args, ...options });
}
