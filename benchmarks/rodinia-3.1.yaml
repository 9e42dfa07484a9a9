# Rodinia 3.1, as gpu-app-collection builds it. Name that folder, and run:
#
#     export GPUAPPS_ROOT=~/gpu-app-collection CUDA_VERSION=11.0
#     simverify run benchmarks/rodinia-3.1.yaml --outputs runs --golden golden
#
# `simverify init --suite rodinia-3.1` prints this file. With --capture it checks
# the values of every program, and none has to be rebuilt.
version: 1
benchmarks:
  - name: b+tree
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/b+tree-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/b+tree-rodinia-3.1" file ./data/mil.txt command ./data/command.txt'
    reader: rodinia/b+tree  # default tolerance: exact
    output: b+tree/output.txt

  - name: backprop
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/backprop-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/backprop-rodinia-3.1" 65536'
    log: backprop/run.log
    check: completion
    # To check its values, capture it: it must only finish.

  - name: bfs
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/bfs-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/bfs-rodinia-3.1" ./data/graph65536.txt'
    reader: rodinia/bfs  # default tolerance: exact
    output: bfs/result.txt

  - name: cfd
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/cfd-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/cfd-rodinia-3.1" ./data/fvcorr.domn.097K'
    reader: rodinia/cfd  # default tolerance: rel 0.0001 or peak 1e-06
    outputs:
      - output: cfd/density
      - output: cfd/momentum
      - output: cfd/density_energy

  - name: dwt2d
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/dwt2d-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/dwt2d-rodinia-3.1" ./data/192.bmp -d 192x192 -f -5 -l 3 out'
    reader: rodinia/dwt2d  # default tolerance: exact
    outputs:
      - output: dwt2d/out.r
      - output: dwt2d/out.g
      - output: dwt2d/out.b

  - name: gaussian
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/gaussian-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/gaussian-rodinia-3.1" -f ./data/matrix208.txt'
    log: gaussian/run.log
    reader: rodinia/gaussian  # default tolerance: abs 0.01 or rel 0.0001
    output: gaussian/run.log

  - name: heartwall
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/heartwall-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/heartwall-rodinia-3.1" ./data/test.avi 1'
    # Rebuild it: Rodinia 3.1 writes the result only when it is built with -DOUTPUT.
    reader: rodinia/heartwall  # default tolerance: exact
    output: heartwall/result.txt

  - name: hotspot
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/hotspot-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/hotspot-rodinia-3.1" 512 2 2 ./data/temp_512 ./data/power_512 output.out'
    reader: rodinia/hotspot  # default tolerance: rel 1e-05
    output: hotspot/output.out

  - name: hotspot3D
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/hotspot3D-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/hotspot3D-rodinia-3.1" 512 8 100 ./data/power_512x8 ./data/temp_512x8 output.out'
    reader: rodinia/hotspot3D  # default tolerance: rel 1e-05
    output: hotspot3D/output.out

  - name: huffman
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/huffman-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/huffman-rodinia-3.1" ./data/huffman/test1024_H2.206587175259.in'
    log: huffman/run.log
    check: log
    # To check its values, capture it: only its own check is read.

  - name: hybridsort
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/hybridsort-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/hybridsort-rodinia-3.1" r'
    log: hybridsort/run.log
    # It checks itself only when it is built with -DVERIFY.
    check: completion
    # To check its values, capture it: it must only finish.

  - name: kmeans
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/kmeans-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/kmeans-rodinia-3.1" -o -i ./data/kdd_cup'
    log: kmeans/run.log
    reader: rodinia/kmeans  # default tolerance: abs 0.01 or rel 0.0001
    output: kmeans/run.log

  - name: lavaMD
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/lavaMD-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/lavaMD-rodinia-3.1" -boxes1d 10'
    # Rebuild it: the program writes its result only when it is built with -DOUTPUT.
    reader: rodinia/lavaMD  # default tolerance: abs 1e-06 or rel 0.0001 or peak 1e-06
    # the program seeds its input from the clock; capture both runs, or fix the seed
    output: lavaMD/result.txt

  - name: leukocyte
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/leukocyte-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/leukocyte-rodinia-3.1" ./data/testfile.avi 5'
    # Rebuild it: the program writes its result only when it is built with -DOUTPUT.
    reader: rodinia/leukocyte  # default tolerance: abs 1e-06 or rel 0.0001
    output: leukocyte/result.txt

  - name: lud
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/lud-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/lud-rodinia-3.1" -v -i ./data/512.dat'
    log: lud/run.log
    check: completion
    # To check its values, capture it: it must only finish.

  - name: mummergpu
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/mummergpu-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/mummergpu-rodinia-3.1" ./data/NC_003997.fna ./data/NC_003997_q100bp.fna'
    log: mummergpu/run.log
    reader: rodinia/mummergpu  # default tolerance: exact
    output: mummergpu/run.log

  - name: myocyte
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/myocyte-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/myocyte-rodinia-3.1" 100 1 0'
    # No capture is compared: its solver chooses its own steps, and tries some that give NaN.
    reader: rodinia/myocyte  # default tolerance: abs 1e-12 or rel 0.0001
    output: myocyte/output.txt

  - name: nn
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/nn-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/nn-rodinia-3.1" ./data/filelist_4 -r 5 -lat 30 -lng 90'
    log: nn/run.log
    reader: rodinia/nn  # default tolerance: abs 1e-05 or rel 1e-05
    output: nn/run.log

  - name: nw
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/nw-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/nw-rodinia-3.1" 2048 10'
    # Rebuild it: Rodinia 3.1 writes the result only when it is built with -DTRACEBACK.
    reader: rodinia/nw  # default tolerance: exact
    output: nw/result.txt

  - name: particlefilter
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/particlefilter_naive-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/particlefilter_naive-rodinia-3.1" -x 128 -y 128 -z 10 -np 1000'
    log: particlefilter/run.log
    reader: rodinia/particlefilter  # default tolerance: abs 1e-06 or rel 0.0001
    # the program seeds its input from the clock; capture both runs, or fix the seed
    output: particlefilter/run.log

  - name: pathfinder
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/pathfinder-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/pathfinder-rodinia-3.1" 100000 100 20'
    log: pathfinder/run.log
    reader: rodinia/pathfinder  # default tolerance: exact
    output: pathfinder/run.log

  - name: srad_v1
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/srad_v1-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/srad_v1-rodinia-3.1" 100 0.5 502 458'
    reader: rodinia/srad_v1  # default tolerance: abs 1
    output: srad_v1/image_out.pgm

  - name: srad_v2
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/srad_v2-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/srad_v2-rodinia-3.1" 2048 2048 0 127 0 127 0.5 2'
    log: srad_v2/run.log
    # Rebuild it: Rodinia 3.1 prints the result only when it is built with -DOUTPUT.
    reader: rodinia/srad_v2  # default tolerance: abs 1e-05 or rel 5e-05
    output: srad_v2/run.log

  - name: streamcluster
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/3.1/streamcluster-rodinia-3.1/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/streamcluster-rodinia-3.1" 10 20 256 65536 65536 1000 none output.txt 1'
    reader: rodinia/streamcluster  # default tolerance: abs 1e-06 or rel 0.0001
    output: streamcluster/output.txt
