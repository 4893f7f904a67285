// Builds the package when it is installed from a clone or a git URL.
import { execSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

function install(folder, flags) {
  const local = '--prefix . --global=false --location=project';
  execSync(`npm ci ${local} --ignore-scripts ${flags}`, { cwd: folder, stdio: 'inherit' });
}

/**
 * To prepare a git URL, npm runs `npm install` in a temporary clone. Under `--global`, that install is
 * global too (npm/cli#8440): it brings nothing to build with, and puts a link to the clone in place
 * of the folder that was to hold the package, with its dependencies.
 */
function displacedFolder() {
  if (process.env._PACOTE_NO_PREPARE_ === undefined) return undefined;
  const root = execSync('npm root --global', { encoding: 'utf8' }).trim();
  const folder = join(root, process.env.npm_package_name);
  return existsSync(folder) && realpathSync(folder) === realpathSync('.') ? folder : undefined;
}

const displaced = displacedFolder();
if (displaced || !existsSync('node_modules')) install('.', '--include=dev');
await import('./build.js');

if (displaced) {
  unlinkSync(displaced);
  mkdirSync(displaced);
  for (const name of ['package.json', 'package-lock.json'])
    copyFileSync(name, join(displaced, name));
  // This --include replaces the temporary install's, which would overrule --omit.
  install(displaced, '--include=optional --omit=dev');
}
