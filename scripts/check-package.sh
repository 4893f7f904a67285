#!/bin/bash
# Installs the package outside the checkout, from `npm pack` and from a git URL of HEAD, and fits a
# file through the command and through a type-checked import, on simd and on webgpu.
# It needs the npm registry and a WebGPU adapter, and takes a few minutes.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

check() {
  echo "== $1"
  cd "$(mktemp -d -p "$scratch")"
  echo '{ "private": true, "type": "module" }' >package.json
  npm install --silent "$1" typescript@6.0 @types/node@20
  cp node_modules/condorcet-mcmc/examples/medical.csv .

  cat >use.ts <<'TS'
import { fit, readResponses, type FitResult } from 'condorcet-mcmc';

const responses = await readResponses('medical.csv');
for (const engine of ['simd', 'webgpu'] as const) {
  const result: FitResult = await fit(responses, { engine, model: 'gcm1', seed: 1, chains: 32 });
  if (result.engine.name !== engine || !result.convergence?.converged) throw new Error(engine);
  console.log(`import, ${engine}: ${result.convergence.verdict}`);
}
// @ts-expect-error The types must be real ones.
export const wrong = () => fit(responses, { model: 'gcm4' });
TS
  npx tsc --strict --module nodenext --target es2023 --types node use.ts
  node use.js

  for engine in simd webgpu; do
    npx condorcet fit medical.csv --engine "$engine" --model gcm1 --seed 1 --chains 32 --strict |
      grep "Engine  *$engine"
  done
  npx condorcet fit medical.csv --model gcm1 --seed 1 --chains 32 --out run >/dev/null
  grep -q 'Is there a consensus' run/report.html
}

(cd "$checkout" && npm pack --silent --pack-destination "$scratch" >/dev/null)
check "$(echo "$scratch"/*.tgz)"
check "git+file://$checkout"
echo "Both installations work."
