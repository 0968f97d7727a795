name: Run the tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      # The browser tests use the Chrome that comes with the runner.
      CHROMIUM: /usr/bin/google-chrome
      # The tests run in several processes, so each should keep to one core.
      OMP_NUM_THREADS: "1"
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v6
        with:
          node-version: "24"
      - run: pip install -e ".[dev]"
      - run: npm install --no-audit --no-fund
      # nbgrader brings JupyterLab extensions that would disturb the browser tests, so it lives apart.
      - run: python -m venv .venv/nbgrader && .venv/nbgrader/bin/pip install nbgrader -e .
      - run: ruff check . && ruff format --check . && mypy
      - run: npm run lint && npm run types && npm test
      - run: pytest
