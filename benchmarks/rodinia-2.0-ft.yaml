# Rodinia 2.0-ft, with one folder for each program under --outputs and under --golden:
#
#     simverify verify benchmarks/rodinia-2.0-ft.yaml --outputs runs --golden golden
#
# run.log is a program's standard output. Name it as `log` in any entry to have the run itself
# judged too. For an Accel-Sim tree, `simverify init` writes a manifest from the tree.
#
# The goldens are the files that come with the suite's data, copied to the outputs' names.
version: 1
benchmarks:
  - name: backprop
    reader: rodinia/backprop
    output: backprop/result.txt
  - name: bfs
    reader: rodinia/bfs
    output: bfs/result.txt
  - name: heartwall
    reader: rodinia/heartwall
    output: heartwall/result.txt
  - name: hotspot
    # Its own check passes an output of NaN.
    reader: rodinia/hotspot
    output: hotspot/output_pyramid.dat
  - name: kmeans
    # Run with -o.
    reader: rodinia/kmeans
    output: kmeans/result.txt
  - name: lud
    # Run with -v.
    check: log
    log: lud/run.log
  - name: nn
    reader: rodinia/nn
    output: nn/result.txt
  - name: nw
    reader: rodinia/nw
    output: nw/result.txt
  - name: pathfinder
    reader: rodinia/pathfinder
    output: pathfinder/result.txt
  - name: srad_v2
    check: log
    log: srad_v2/run.log
  - name: streamcluster
    reader: rodinia/streamcluster
    output: streamcluster/output.txt
