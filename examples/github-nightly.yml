# .github/workflows/nightly.yml, in the simulator's repository, for a runner that has simverify.
# Start it by hand with a problem's two builds and one of its benchmarks to find the commit.
name: nightly
on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:
    inputs:
      bad: {description: The first bad build}
      good: {description: The last good build}
      benchmark: {description: The benchmark to bisect with; empty for a whole night}
jobs:
  regression:
    if: ${{ !inputs.benchmark }}
    runs-on: self-hosted
    timeout-minutes: 720
    steps:
      - uses: actions/checkout@v4
      - run: make
      # Last night's report is what tells changes, and since when a benchmark has failed.
      - uses: actions/cache/restore@v4
        with:
          path: |
            results/report.json
            results/simverify-earlier
          key: simverify-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: simverify-
      - id: suite
        run: simverify run suite.yaml --simulator "$(git describe --tags --always)" --time-limit 3x,6h
      - if: always() && steps.suite.outcome != 'skipped'
        uses: actions/cache/save@v4
        with:
          path: |
            results/report.json
            results/simverify-earlier
          key: simverify-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always() && steps.suite.outcome != 'skipped'
        run: cat results/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: always() && steps.suite.outcome != 'skipped'
        uses: actions/upload-artifact@v4
        with:
          name: simverify
          path: results

  bisect:
    if: ${{ inputs.benchmark }}
    runs-on: self-hosted
    timeout-minutes: 720
    env:
      BAD: ${{ inputs.bad }}
      GOOD: ${{ inputs.good }}
      BENCHMARK: ${{ inputs.benchmark }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: |
          git bisect start "$BAD" "$GOOD"
          git bisect run sh -c 'make || exit 125; simverify run suite.yaml --only "$0" --outputs bisect --results bisect --bisect' "$BENCHMARK"
          git bisect reset
