# ISPASS-2009, as gpu-app-collection builds it. Name that folder, and run:
#
#     export GPUAPPS_ROOT=~/gpu-app-collection CUDA_VERSION=11.0
#     simverify run benchmarks/ispass.yaml --outputs runs --golden golden
#
# `simverify init --suite ispass` prints this file. With --capture it checks
# the values of every program, and none has to be rebuilt.
version: 1
benchmarks:
  - name: AES
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/ispass-2009/ispass-2009-AES/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/ispass-2009-AES" e 128 ./data/output.bmp ./data/key128.txt'
    reader: ispass/AES  # default tolerance: exact
    output: 'AES/output_*.dat'

  - name: BFS
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/ispass-2009/ispass-2009-BFS/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/ispass-2009-BFS" ./data/graph65536.txt'
    log: BFS/run.log
    # No capture is compared: its kernel has a race, which changes even the costs in result.txt.
    check: completion

  - name: CP
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/ispass-2009/ispass-2009-CP/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/ispass-2009-CP" -o ref.txt'
    # gpu-app-collection's makefile leaves it out, so build it by hand.
    reader: ispass/CP  # default tolerance: peak 1e-06 or digits 1
    output: CP/ref.txt

  - name: DG
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/ispass-2009/ispass-2009-DG/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/ispass-2009-DG" ./data/cubeK268.neu'
    log: DG/run.log
    # gpu-app-collection's makefile leaves it out, so build it by hand.
    reader: ispass/DG  # default tolerance: abs 1e-06 or rel 0.0001
    output: DG/run.log

  - name: LIB
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/ispass-2009/ispass-2009-LIB/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/ispass-2009-LIB"'
    log: LIB/run.log
    reader: ispass/LIB  # default tolerance: abs 1e-08 or rel 0.0001
    output: LIB/run.log

  - name: LPS
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/ispass-2009/ispass-2009-LPS/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/ispass-2009-LPS"'
    log: LPS/run.log
    reader: ispass/LPS  # default tolerance: abs 1e-06 or rel 0.0001
    output: LPS/run.log

  - name: MUM
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/ispass-2009/ispass-2009-MUM/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/ispass-2009-MUM" ./data/NC_003997.20k.fna ./data/NC_003997_q25bp.50k.fna'
    log: MUM/run.log
    reader: ispass/MUM  # default tolerance: exact
    output: MUM/run.log

  - name: NN
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/ispass-2009/ispass-2009-NN/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/ispass-2009-NN" 28'
    log: NN/run.log
    reader: ispass/NN  # default tolerance: abs 1e-06 or rel 0.0001
    outputs:
      - output: NN/out.res
      - output: NN/run.log
        reader: ispass/NN-digits

  - name: NQU
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/ispass-2009/ispass-2009-NQU/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/ispass-2009-NQU"'
    log: NQU/run.log
    reader: ispass/NQU  # default tolerance: exact
    output: NQU/run.log
    success: '^GPU: 8 queen = 92 '

  - name: RAY
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/ispass-2009/ispass-2009-RAY/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/ispass-2009-RAY" 256 256'
    log: RAY/run.log
    reader: ispass/RAY  # default tolerance: exact
    output: RAY/run.log

  - name: STO
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/ispass-2009/ispass-2009-STO/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/ispass-2009-STO"'
    log: STO/run.log
    check: log
    # To check its values, capture it: only its own check is read.

  - name: WP
    command: 'ln -sfn "$GPUAPPS_ROOT/data_dirs/cuda/ispass-2009/ispass-2009-WP/data" data && "$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/ispass-2009-WP" < ./data/args'
    reader: ispass/WP  # default tolerance: rel 0.0001 or peak 1e-06
    output: 'WP/snap_gpu_*'
