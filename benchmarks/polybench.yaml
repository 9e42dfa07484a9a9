# PolyBench-GPU 1.0, as gpu-app-collection builds it. Name that folder, and run:
#
#     export GPUAPPS_ROOT=~/gpu-app-collection CUDA_VERSION=11.0
#     simverify run benchmarks/polybench.yaml --outputs runs --golden golden
#
# `simverify init --suite polybench` prints this file. With --capture it checks
# the values of every program, and none has to be rebuilt.
version: 1
benchmarks:
  - name: 2DCONV
    command: '"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/polybench-2DConvolution"'
    log: 2DCONV/run.log
    check: log
    # To check its values, capture it: its own check passes NaN.

  - name: 2MM
    command: '"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/polybench-2mm"'
    log: 2MM/run.log
    check: log
    # To check its values, capture it: its own check passes NaN.

  - name: 3DCONV
    command: '"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/polybench-3DConvolution"'
    log: 3DCONV/run.log
    check: log
    # To check its values, capture it: its own check passes NaN.

  - name: 3MM
    command: '"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/polybench-3mm"'
    log: 3MM/run.log
    check: log
    # To check its values, capture it: its own check passes NaN.

  - name: ATAX
    command: '"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/polybench-atax"'
    log: ATAX/run.log
    check: log
    # To check its values, capture it: its own check passes NaN.

  - name: BICG
    command: '"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/polybench-bicg"'
    log: BICG/run.log
    check: log
    # To check its values, capture it: its own check passes NaN.

  - name: CORR
    command: '"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/polybench-correlation"'
    log: CORR/run.log
    check: log
    # To check its values, capture it: its own check passes NaN.

  - name: COVAR
    command: '"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/polybench-covariance"'
    log: COVAR/run.log
    check: log
    # To check its values, capture it: its own check passes NaN.

  - name: FDTD-2D
    command: '"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/polybench-fdtd2d"'
    log: FDTD-2D/run.log
    check: log
    # To check its values, capture it: its own check passes NaN.

  - name: GEMM
    command: '"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/polybench-gemm"'
    log: GEMM/run.log
    check: log
    # To check its values, capture it: its own check passes NaN.

  - name: GESUMMV
    command: '"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/polybench-gesummv"'
    log: GESUMMV/run.log
    check: log
    # To check its values, capture it: its own check passes NaN.

  - name: GRAMSCHM
    command: '"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/polybench-gramschmidt"'
    log: GRAMSCHM/run.log
    # Its matrix has rank 1, so all after the first column is rounding noise or NaN.
    check: log
    # To check its values, capture it: its own check passes NaN.

  - name: MVT
    command: '"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/polybench-mvt"'
    log: MVT/run.log
    check: log
    # To check its values, capture it: its own check passes NaN.

  - name: SYR2K
    command: '"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/polybench-syr2k"'
    log: SYR2K/run.log
    check: log
    # To check its values, capture it: its own check passes NaN.

  - name: SYRK
    command: '"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/polybench-syrk"'
    log: SYRK/run.log
    check: log
    # To check its values, capture it: its own check passes NaN.
