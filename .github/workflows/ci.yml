name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  recorded:
    name: Recorded (${{ matrix.os }}, Python ${{ matrix.python }})
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.15"]
        include:
          - { os: ubuntu-latest, python: "3.11" }
          - { os: ubuntu-latest, python: "3.14" }
          - { os: macos-15-intel, python: "3.13" } # the newest that Numba 0.62 has a build for
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: python -m pip install -e ".[test]"
      - run: python -m pytest -n 2 --no-r

  live:
    name: Live R
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - run: bash .ci/run

  live-windows:
    name: Live R (Windows)
    runs-on: windows-latest
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
          cache: pip
      - uses: r-lib/actions/setup-r@v2
        with:
          r-version: "4.5"
      - run: Rscript r_scripts/install.R
      - run: python -m pip install -e ".[r,test]"
      - run: pyclustrd parity --require-r
      - run: python -m pytest -n 2 --require-r

  newest:
    name: Newest R, Numba and other packages
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 60 # an untested Numba compiles more slowly
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v7
      - name: Unpin R, and free NumPy and SciPy of the stubs. Numba has no pin.
        run: sed -i -e 's/r-base=.*/r-base/' -e '/-stubs/d' environment.yml
      - uses: mamba-org/setup-micromamba@v3
        with:
          environment-file: environment.yml
      - run: Rscript r_scripts/install.R --latest
      - run: python -m pip install --no-build-isolation --no-index -e .
      - name: Say which versions were installed
        run: |
          {
            Rscript --version
            python --version
            python -m pip list --format=freeze | grep -iE '^(llvmlite|numba|numpy|pandas|rpy2|scikit-learn|scipy)='
            python -c "from pyclustrd.core.jit import PLAIN_NUMBA; print('plain njit:', PLAIN_NUMBA)"
          } | sed 's/^/- /' | tee -a "$GITHUB_STEP_SUMMARY"
      - run: python -m pytest -n 2 --require-r parity_tests tests/core
