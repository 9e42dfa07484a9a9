# A job for .gitlab-ci.yml, for a runner that has the simulator and simverify.
nightly:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  timeout: 12h
  script:
    - simverify run suite.yaml --outputs run --golden golden --results results
  artifacts:
    when: always
    paths:
      - results
    reports:
      junit: results/junit.xml
