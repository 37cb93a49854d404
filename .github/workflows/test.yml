name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-24.04 # It has conda, for the second git.
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.x"] # the oldest that we support, and the newest release
        exclude:
          - { os: ubuntu-latest, python: "3.11" } # The job above has it.
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          check-latest: true
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Install the programs that the tests need
        if: runner.os == 'Linux'
        run: .ci/programs
      - name: Run the README's test command
        # On Linux a test that lacks a program fails. Elsewhere it skips, and says why.
        run: |
          [ "$RUNNER_OS" = Linux ] || unset CI
          .ci/test
