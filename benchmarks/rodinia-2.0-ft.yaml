# Rodinia 2.0-ft, as gpu-app-collection builds it. Name that folder, and run:
#
#     export GPUAPPS_ROOT=~/gpu-app-collection CUDA_VERSION=11.0
#     simverify run benchmarks/rodinia-2.0-ft.yaml --outputs runs --golden golden
#
# `simverify init --suite rodinia-2.0-ft` prints this file. With --capture it checks
# the values of every program, and none has to be rebuilt.
version: 1
benchmarks:
  - name: backprop
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/2.0-ft/backprop-rodinia-2.0-ft/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/backprop-rodinia-2.0-ft" 4096 ./data/result-4096.txt'
    reader: rodinia/backprop  # default tolerance: abs 0.001 or rel 0.0001
    output: backprop/result.txt

  - name: bfs
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/2.0-ft/bfs-rodinia-2.0-ft/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/bfs-rodinia-2.0-ft" ./data/graph4096.txt ./data/graph4096-result.txt'
    reader: rodinia/bfs  # default tolerance: exact
    output: bfs/result.txt

  - name: heartwall
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/2.0-ft/heartwall-rodinia-2.0-ft/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/heartwall-rodinia-2.0-ft" ./data/test.avi 1 ./data/result-1.txt'
    reader: rodinia/heartwall  # default tolerance: exact
    output: heartwall/result.txt

  - name: hotspot
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/2.0-ft/hotspot-rodinia-2.0-ft/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/hotspot-rodinia-2.0-ft" 30 6 40 ./data/result_30_6_40.txt'
    reader: rodinia/hotspot  # default tolerance: rel 1e-05
    output: hotspot/output_pyramid.dat

  - name: kmeans
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/2.0-ft/kmeans-rodinia-2.0-ft/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/kmeans-rodinia-2.0-ft" -o -i ./data/400.txt -g ./data/400-result.txt'
    reader: rodinia/kmeans  # default tolerance: abs 0.01 or rel 0.0001
    output: kmeans/result.txt

  - name: lud
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/2.0-ft/lud-rodinia-2.0-ft/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/lud-rodinia-2.0-ft" -v -b -i ./data/64.dat'
    log: lud/run.log
    check: log
    # To check its values, capture it: its own check passes NaN.

  - name: nn
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/2.0-ft/nn-rodinia-2.0-ft/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/nn-rodinia-2.0-ft" ./data/filelist_4 3 30 90 ./data/filelist_4_3_30_90-result.txt'
    reader: rodinia/nn  # default tolerance: abs 1e-05 or rel 1e-05
    output: nn/result.txt

  - name: nw
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/2.0-ft/nw-rodinia-2.0-ft/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/nw-rodinia-2.0-ft" 128 10 ./data/result_128_10.txt'
    reader: rodinia/nw  # default tolerance: exact
    output: nw/result.txt

  - name: pathfinder
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/2.0-ft/pathfinder-rodinia-2.0-ft/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/pathfinder-rodinia-2.0-ft" 1000 20 5 ./data/result_1000_20_5.txt'
    reader: rodinia/pathfinder  # default tolerance: exact
    output: pathfinder/result.txt

  - name: srad_v2
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/2.0-ft/srad_v2-rodinia-2.0-ft/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/srad_v2-rodinia-2.0-ft" ./data/matrix128x128.txt 0 127 0 127 .5 2 ./data/result_matrix128x128_1_150_1_100_.5_2.txt'
    log: srad_v2/run.log
    check: log
    # To check its values, capture it: only its own check is read.

  - name: streamcluster
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/rodinia/2.0-ft/streamcluster-rodinia-2.0-ft/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/streamcluster-rodinia-2.0-ft" 3 6 16 1024 1024 100 none output.txt 1 ./data/result_3_6_16_1024_1024_100_none_1.txt'
    reader: rodinia/streamcluster  # default tolerance: abs 1e-06 or rel 0.0001
    output: streamcluster/output.txt
