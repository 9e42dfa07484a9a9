# Parboil 2.5, compiled for cuda. Give its root as both folders:
#
#     simverify run benchmarks/parboil.yaml --outputs ~/parboil --golden ~/parboil
#
# `simverify init --suite parboil` prints this file. With --capture it checks
# the values of every program, and none has to be rebuilt.
version: 1
benchmarks:
  - name: bfs-NY
    command: 'ln -sfn ../../../../datasets/bfs data && ../../build/cuda_default/bfs -i ./data/NY/input/graph_input.dat -o bfs-NY.out'
    reader: parboil/bfs  # default tolerance: exact
    output: benchmarks/bfs/run/NY/bfs-NY.out
    golden: datasets/bfs/NY/output/bfs-NY.out

  - name: cutcp-small
    command: 'ln -sfn ../../../../datasets/cutcp data && ../../build/cuda_default/cutcp -i ./data/small/input/watbox.sl40.pqr -o lattice.dat'
    reader: parboil/cutcp  # default tolerance: rel 0.005 or peak 0.0001
    output: benchmarks/cutcp/run/small/lattice.dat
    golden: datasets/cutcp/small/output/lattice.dat

  - name: histo-default
    command: 'ln -sfn ../../../../datasets/histo data && ../../build/cuda_default/histo -i ./data/default/input/img.bin -o ref.bmp -- 20 4'
    reader: parboil/histo  # default tolerance: exact
    output: benchmarks/histo/run/default/ref.bmp
    golden: datasets/histo/default/output/ref.bmp

  - name: lbm-short
    command: 'ln -sfn ../../../../datasets/lbm data && ../../build/cuda_default/lbm -i ./data/short/input/120_120_150_ldc.of -o reference.dat -- 100'
    reader: parboil/lbm  # default tolerance: rel 0.002 or peak 0.001
    output: benchmarks/lbm/run/short/reference.dat
    golden: datasets/lbm/short/output/reference.dat

  - name: mri-gridding-small
    command: 'ln -sfn ../../../../datasets/mri-gridding data && ../../build/cuda_default/mri-gridding -i ./data/small/input/small.uks -o output.txt -- 32 0'
    reader: parboil/mri-gridding  # default tolerance: exact
    # mri-gridding's file is only a flag from the program's own check; it holds no computed values
    output: benchmarks/mri-gridding/run/small/output.txt
    golden: datasets/mri-gridding/small/output/output.txt

  - name: mri-q-small
    command: 'ln -sfn ../../../../datasets/mri-q data && ../../build/cuda_default/mri-q -i ./data/small/input/32_32_32_dataset.bin -o 32_32_32_dataset.out'
    reader: parboil/mri-q  # default tolerance: rel 0.002 or peak 0.0001
    output: benchmarks/mri-q/run/small/32_32_32_dataset.out
    golden: datasets/mri-q/small/output/32_32_32_dataset.out

  - name: sad-default
    command: 'ln -sfn ../../../../datasets/sad data && ../../build/cuda_default/sad -i ./data/default/input/reference.bin,./data/default/input/frame.bin -o out.bin'
    reader: parboil/sad  # default tolerance: exact
    output: benchmarks/sad/run/default/out.bin
    golden: datasets/sad/default/output/out.bin

  - name: sgemm-medium
    command: 'ln -sfn ../../../../datasets/sgemm data && ../../build/cuda_default/sgemm -i ./data/medium/input/matrix1.txt,./data/medium/input/matrix2t.txt,./data/medium/input/matrix2t.txt -o matrix3.txt'
    reader: parboil/sgemm  # default tolerance: abs 0.01 or rel 0.01
    output: benchmarks/sgemm/run/medium/matrix3.txt
    golden: datasets/sgemm/medium/output/matrix3.txt

  - name: spmv-large
    command: 'ln -sfn ../../../../datasets/spmv data && ../../build/cuda_default/spmv -i ./data/large/input/Dubcova3.mtx.bin,./data/large/input/vector.bin -o Dubcova3.mtx.out'
    reader: parboil/spmv  # default tolerance: rel 0.002 or peak 0.0001
    output: benchmarks/spmv/run/large/Dubcova3.mtx.out
    golden: datasets/spmv/large/output/Dubcova3.mtx.out

  - name: stencil-small
    command: 'ln -sfn ../../../../datasets/stencil data && ../../build/cuda_default/stencil -i ./data/small/input/128x128x32.bin -o 128x128x32.out -- 128 128 32 100'
    reader: parboil/stencil  # default tolerance: abs 0.001 or rel 0.002
    output: benchmarks/stencil/run/small/128x128x32.out
    golden: datasets/stencil/small/output/128x128x32.out

  - name: tpacf-small
    command: 'ln -sfn ../../../../datasets/tpacf data && ../../build/cuda_default/tpacf -i ./data/small/input/Datapnts.1$(printf ,./data/small/input/Randompnts.%d $(seq 100)) -o tpacf.out -- -n 100 -p 487'
    reader: parboil/tpacf  # default tolerance: abs 10000 or rel 0.001, but other bounds in 6 index ranges; total 0.0001
    output: benchmarks/tpacf/run/small/tpacf.out
    golden: datasets/tpacf/small/output/tpacf.out
