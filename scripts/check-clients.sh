#!/bin/bash
# Installs the Python and R packages from a git URL of HEAD into new environments outside the checkout,
# and runs their READMEs, tests and checkers. The tools come from conda-forge.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

tools=${CONDORCET_CLIENT_TOOLS:-$checkout/.cache/clients}
[[ -x $tools/bin/Rscript ]] || micromamba create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge \
  python=3.12 pip hatchling pandas pandas-stubs arviz zarr ruff mypy r-base r-jsonlite r-processx r-remotes r-posterior
export PATH=$tools/bin:$PATH

check_python() {
  python -m venv --system-site-packages python
  python/bin/pip install --quiet --no-build-isolation --no-index "git+file://$checkout#subdirectory=clients/python"
  python/bin/python -B -c "import runpy, unittest
unittest.main(type('tests', (), runpy.run_path('$checkout/clients/python/test_condorcet.py')), argv=[''], buffer=True)"
  cd "$checkout/clients/python"
  ruff check --no-cache
  ruff format --no-cache --check
  mypy --cache-dir "$scratch/mypy" .
}

check_r() {
  mkdir library
  export R_LIBS=$scratch/library
  Rscript -e "remotes::install_git('file://$checkout', subdir = 'clients/r', build = FALSE, dependencies = FALSE)"
  sed -n '/^```r$/,/^```$/{//!p}' "$checkout/clients/r/README.md" | Rscript -

  # The check would ask CRAN for its index.
  mkdir -p cran/src/contrib && touch cran/src/contrib/PACKAGES
  echo "options(repos = c(CRAN = 'file://$scratch/cran'))" >profile.R
  export R_PROFILE_USER=$scratch/profile.R
  R CMD build "$checkout/clients/r"
  CONDORCET_CHECKOUT=$checkout _R_CHECK_FORCE_SUGGESTS_=false _R_CHECK_CRAN_INCOMING_=false _R_CHECK_SYSTEM_CLOCK_=false \
    env --default-signal=INT R CMD check --no-manual condorcet_*.tar.gz
  ! grep -E '^Status:.*(WARNING|ERROR)' condorcet.Rcheck/00check.log
}

for language in "${@:-python r}"; do
  for each in $language; do ("check_$each"); done
done
echo "The packages work."
