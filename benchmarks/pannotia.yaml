# Pannotia, as gpu-app-collection builds it. Name that folder, and run:
#
#     export GPUAPPS_ROOT=~/gpu-app-collection CUDA_VERSION=11.0
#     simverify run benchmarks/pannotia.yaml --outputs runs --golden golden
#
# `simverify init --suite pannotia` prints this file. With --capture it checks
# the values of every program, and none has to be rebuilt.
version: 1
benchmarks:
  - name: bc
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/pannotia/bc/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/bc" ./data/1k_128k.gr'
    # Rebuild it: the call that writes result.out is commented out in the program's source.
    reader: pannotia/bc  # default tolerance: abs 1e-06 or rel 0.0001
    output: bc/result.out

  - name: color_max
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/pannotia/color_max/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/color_max" ./data/ecology1.graph 1'
    reader: pannotia/color  # default tolerance: exact
    output: color_max/result.out

  - name: color_maxmin
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/pannotia/color_maxmin/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/color_maxmin" ./data/ecology1.graph 1'
    reader: pannotia/color  # default tolerance: exact
    output: color_maxmin/result.out

  - name: fw
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/pannotia/fw/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/fw" ./data/256_16384.gr 1'
    log: fw/run.log
    check: log
    # To check its values, capture it: only its own check is read.

  - name: fw_block
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/pannotia/fw_block/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/fw_block" ./data/256_16384.gr 1'
    log: fw_block/run.log
    check: log
    # To check its values, capture it: only its own check is read.

  - name: mis
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/pannotia/mis/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/mis" ./data/ecology1.graph 1'
    # Rebuild it: the call that writes result.out is commented out in the program's source.
    reader: pannotia/mis  # default tolerance: exact
    output: mis/result.out

  - name: pagerank
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/pannotia/pagerank/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/pagerank" ./data/coAuthorsDBLP.graph 1'
    reader: pannotia/pagerank  # default tolerance: abs 1e-06 or rel 0.0001; total 0.05
    output: pagerank/result.out

  - name: pagerank_spmv
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/pannotia/pagerank_spmv/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/pagerank_spmv" ./data/coAuthorsDBLP.graph 1'
    reader: pannotia/pagerank  # default tolerance: abs 1e-06 or rel 0.0001; total 0.05
    output: pagerank_spmv/result.out

  - name: sssp
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/pannotia/sssp/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/sssp" ./data/USA-road-d.NY.gr 0'
    reader: pannotia/sssp  # default tolerance: exact
    output: sssp/result.out

  - name: sssp_ell
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/pannotia/sssp_ell/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/sssp_ell" ./data/USA-road-d.NY.gr 0'
    reader: pannotia/sssp  # default tolerance: exact
    output: sssp_ell/result.out
