#!/bin/bash
# Installs the package outside the checkout in three ways: from `npm pack`, from a git URL of HEAD, and
# globally from that URL. Each must stay small, compile nothing, fit a file on every kind of engine,
# and read the formats whose libraries are loaded late.
# It needs the npm registry and a WebGPU adapter, and takes a few minutes.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

MOST_MEGABYTES=100
# Any attempt at a native build fails, and leaves a mark.
export npm_config_node_gyp=$scratch/node-gyp.js
echo "require('fs').writeFileSync('$scratch/compiled', ''); process.exit(1);" >"$npm_config_node_gyp"

begin() {
  echo "== $1"
  cd "$(mktemp -d -p "$scratch")"
}

# Arguments: the node_modules that it went into, and the command.
check_command() {
  local megabytes=$(($(du --summarize --block-size=1 "$1" | cut -f1) / 1000000))
  echo "$megabytes MB"
  ((megabytes < MOST_MEGABYTES))
  [[ ! -e $scratch/compiled ]]

  cp "$1/condorcet-mcmc/examples/medical.csv" .
  local fit=("$2" fit medical.csv --model gcm1 --seed 1 --chains 32 --strict)
  for engine in simd webgpu gpujs:webasm gpujs:webgpu; do
    "${fit[@]}" --engine "$engine" | grep "Engine  *$engine"
  done
  "${fit[@]}" --out run >/dev/null
  grep -q 'Is there a consensus' run/report.html

  # After a global install, no node_modules near this file holds the package that it imports.
  cp "$1/condorcet-mcmc/examples/guessing.mjs" .
  "$2" fit medical.csv --model ./guessing.mjs --chains 4 --draws 20 | grep 'guessing estimates'

  # These load their libraries only when such a file comes.
  for sample in compressed.sav wide.parquet; do
    "$2" inspect "$checkout/test/fixtures/formats/$sample" >/dev/null
  done
  printf 'id,q1,q2\nZo\xeb,1,0\nAndr\xe9,1,1\nBob,0,1\n' >latin.csv
  "$2" inspect latin.csv >/dev/null
}

check_import() {
  cat >use.ts <<'TS'
import { fit, readResponses, type FitResult } from 'condorcet-mcmc';

const responses = await readResponses('medical.csv');
for (const engine of ['simd', 'webgpu'] as const) {
  const result: FitResult = await fit(responses, { engine, model: 'gcm1', seed: 1, chains: 32 });
  if (result.engine.name !== engine || !result.convergence?.converged) throw new Error(engine);
  console.log(`import, ${engine}: ${result.convergence.verdict}`);
}
// @ts-expect-error The types must be real ones.
export const wrong = () => fit(responses, { chains: 'many' });
TS
  npm install --silent typescript@6.0 @types/node@20
  npx tsc --strict --module nodenext --target es2023 --types node use.ts
  node use.js
}

(cd "$checkout" && npm pack --silent --pack-destination "$scratch" >/dev/null)
for source in "$scratch"/*.tgz "git+file://$checkout"; do
  begin "$source"
  echo '{ "private": true, "type": "module" }' >package.json
  npm install --silent "$source"
  check_command node_modules node_modules/.bin/condorcet
  check_import
done

begin "globally, git+file://$checkout"
npm install --silent --global --prefix "$PWD/prefix" "git+file://$checkout"
check_command prefix/lib/node_modules prefix/bin/condorcet
echo "All three installations work."
