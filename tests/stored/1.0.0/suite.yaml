version: 1
outputs: out
golden: gold
configs: [small, large]
defaults:
  log: "{name}/sim.log"
benchmarks:
  - name: squares
    command: "echo 1 4 $LAST >result.txt; cat ../../../finished.log"
    reader: text
    output: "{name}/result.txt"
    golden: squares.txt
    tolerance: {abs: 0.5}
    tags: [quick]
  - name: self-check
    config: small
    command: echo PASSED
    check: log
  - name: crash
    config: small
    command: exit 3
    check: completion
    known_failure: an open bug
