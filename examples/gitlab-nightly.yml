# Jobs for .gitlab-ci.yml, in the simulator's repository, for a runner that has simverify.
nightly:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  timeout: 12h
  script:
    - make
    - simverify run suite.yaml --simulator "$(git describe --tags --always)" --time-limit 3x,6h
  # Last night's report is what tells changes, and since when a benchmark has failed.
  cache:
    key: simverify
    when: always
    paths:
      - results/report.json
      - results/simverify-earlier
  artifacts:
    when: always
    paths:
      - results/report.html
      - results/summary.md
    reports:
      junit: results/junit.xml

# To find the commit, run a pipeline with a problem's two builds and one of its benchmarks.
bisect:
  rules:
    - if: $BAD && $GOOD && $BENCHMARK
  timeout: 12h
  variables:
    GIT_DEPTH: "0"
  script:
    - |
      git bisect start "$BAD" "$GOOD"
      git bisect run sh -c 'make || exit 125; simverify run suite.yaml --only "$0" --outputs bisect --results bisect --bisect' "$BENCHMARK"
      git bisect reset
