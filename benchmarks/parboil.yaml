# A Parboil 2.5 tree, with one data set for each program. Give its root as both folders:
#
#     make verify MANIFEST=benchmarks/parboil.yaml OUTPUTS=~/parboil GOLDEN=~/parboil
#
# For other data sets, or the 2007 layout, `simverify init` writes a manifest from the tree itself.
version: 1
benchmarks:
  - name: bfs-NY
    reader: parboil/bfs
    output: benchmarks/bfs/run/NY/bfs-NY.out
    golden: datasets/bfs/NY/output/bfs-NY.out
  - name: cutcp-small
    reader: parboil/cutcp
    output: benchmarks/cutcp/run/small/lattice.dat
    golden: datasets/cutcp/small/output/lattice.dat
  - name: histo-default
    reader: parboil/histo
    output: benchmarks/histo/run/default/ref.bmp
    golden: datasets/histo/default/output/ref.bmp
  - name: lbm-short
    reader: parboil/lbm
    output: benchmarks/lbm/run/short/reference.dat
    golden: datasets/lbm/short/output/reference.dat
  - name: mri-gridding-small
    reader: parboil/mri-gridding
    output: benchmarks/mri-gridding/run/small/output.txt
    golden: datasets/mri-gridding/small/output/output.txt
  - name: mri-q-small
    reader: parboil/mri-q
    output: benchmarks/mri-q/run/small/32_32_32_dataset.out
    golden: datasets/mri-q/small/output/32_32_32_dataset.out
  - name: sad-default
    reader: parboil/sad
    output: benchmarks/sad/run/default/out.bin
    golden: datasets/sad/default/output/out.bin
  - name: sgemm-medium
    reader: parboil/sgemm
    output: benchmarks/sgemm/run/medium/matrix3.txt
    golden: datasets/sgemm/medium/output/matrix3.txt
  - name: spmv-large
    reader: parboil/spmv
    output: benchmarks/spmv/run/large/Dubcova3.mtx.out
    golden: datasets/spmv/large/output/Dubcova3.mtx.out
  - name: stencil-small
    reader: parboil/stencil
    output: benchmarks/stencil/run/small/128x128x32.out
    golden: datasets/stencil/small/output/128x128x32.out
  - name: tpacf-small
    reader: parboil/tpacf
    output: benchmarks/tpacf/run/small/tpacf.out
    golden: datasets/tpacf/small/output/tpacf.out
