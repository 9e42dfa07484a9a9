# Rodinia 3.1, with one folder for each program under --outputs and under --golden:
#
#     simverify verify benchmarks/rodinia-3.1.yaml --outputs runs --golden golden
#
# run.log is a program's standard output. Name it as `log` in any entry to have the run itself
# judged too. For an Accel-Sim tree, `simverify init` writes a manifest from the tree.
version: 1
benchmarks:
  - name: b+tree
    reader: rodinia/b+tree
    output: b+tree/output.txt
  - name: backprop
    # It has no result and no check.
    check: completion
    log: backprop/run.log
  - name: bfs
    reader: rodinia/bfs
    output: bfs/result.txt
  - name: cfd
    reader: rodinia/cfd
    outputs: [cfd/density, cfd/momentum, cfd/density_energy]
  - name: dwt2d
    # Give it "out" as the name to write.
    reader: rodinia/dwt2d
    outputs: [dwt2d/out.r, dwt2d/out.g, dwt2d/out.b]
  - name: gaussian
    reader: rodinia/gaussian
    output: gaussian/run.log
    log: gaussian/run.log
  - name: heartwall
    # Build with -DOUTPUT.
    reader: rodinia/heartwall
    output: heartwall/result.txt
  - name: hotspot
    reader: rodinia/hotspot
    output: hotspot/output.out
  - name: hotspot3D
    reader: rodinia/hotspot3D
    output: hotspot3D/output.out
  - name: huffman
    check: log
    log: huffman/run.log
  - name: hybridsort
    # Build with -DVERIFY. The file that -DOUTPUT gives holds its input, not its result.
    check: log
    log: hybridsort/run.log
  - name: kmeans
    # Run with -o.
    reader: rodinia/kmeans
    output: kmeans/run.log
    log: kmeans/run.log
  - name: lavaMD
    # Build with -DOUTPUT. Fix its seed, which comes from the clock.
    reader: rodinia/lavaMD
    output: lavaMD/result.txt
  - name: leukocyte
    # Build with -DOUTPUT.
    reader: rodinia/leukocyte
    output: leukocyte/result.txt
  - name: lud
    # Run with -v: it then prints mismatches, but nothing on success.
    check: completion
    log: lud/run.log
  - name: mummergpu
    reader: rodinia/mummergpu
    output: mummergpu/run.log
    log: mummergpu/run.log
  - name: myocyte
    # Run in mode 0.
    reader: rodinia/myocyte
    output: myocyte/output.txt
  - name: nn
    reader: rodinia/nn
    output: nn/run.log
    log: nn/run.log
  - name: nw
    # Build with -DTRACEBACK.
    reader: rodinia/nw
    output: nw/result.txt
  - name: particlefilter
    # Fix its seed, which comes from the clock.
    reader: rodinia/particlefilter
    output: particlefilter/run.log
    log: particlefilter/run.log
  - name: pathfinder
    reader: rodinia/pathfinder
    output: pathfinder/run.log
    log: pathfinder/run.log
  - name: srad_v1
    reader: rodinia/srad_v1
    output: srad_v1/image_out.pgm
  - name: srad_v2
    # Build with -DOUTPUT.
    reader: rodinia/srad_v2
    output: srad_v2/run.log
    log: srad_v2/run.log
  - name: streamcluster
    reader: rodinia/streamcluster
    output: streamcluster/output.txt
