// Installs the built package, with its dependencies, into a folder: `node scripts/vendor.js FOLDER`.
// The packages in `clients` run it as they are installed, and so bring the product with them.
import { execSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const checkout = fileURLToPath(new URL('..', import.meta.url));
const folder = resolve(process.argv[2]);

// Node.js says nothing useful when it meets syntax that it is too old for.
const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 15)) {
  console.error(
    `condorcet needs Node.js 20.15 or later, and this is ${process.version}. See https://nodejs.org.`,
  );
  process.exit(1);
}

const npm = (words, cwd, variables) =>
  execSync(`npm ${words}`, {
    cwd,
    env: { ...process.env, ...variables },
    stdio: ['ignore', 'pipe', 'inherit'],
  });

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
// Packing builds it.
const packed = npm('pack --silent', checkout, { npm_config_pack_destination: folder });
const archive = String(packed).trim().split('\n').at(-1);
npm(
  `install --prefix . --no-save --no-bin-links --ignore-scripts --no-audit --no-fund ./${archive}`,
  folder,
);
rmSync(join(folder, archive));
