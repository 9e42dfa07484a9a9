# Pannotia, with one folder for each program under --outputs and under --golden:
#
#     simverify verify benchmarks/pannotia.yaml --outputs runs --golden golden
#
# run.log is a program's standard output. Name it as `log` in any entry to have the run itself
# judged too. For an Accel-Sim tree, `simverify init` writes a manifest from the tree.
version: 1
benchmarks:
  - name: bc
    # Restore the call that writes result.out.
    reader: pannotia/bc
    output: bc/result.out
  - name: color_max
    reader: pannotia/color
    output: color_max/result.out
  - name: color_maxmin
    reader: pannotia/color
    output: color_maxmin/result.out
  - name: fw
    # Give 1 as its second argument. Mismatches go to standard error: add 2>&1.
    check: log
    log: fw/run.log
  - name: fw_block
    # Give 1 as its second argument. Mismatches go to standard error: add 2>&1.
    check: log
    log: fw_block/run.log
  - name: mis
    # Restore the call that writes result.out.
    reader: pannotia/mis
    output: mis/result.out
  - name: pagerank
    reader: pannotia/pagerank
    output: pagerank/result.out
  - name: pagerank_spmv
    reader: pannotia/pagerank
    output: pagerank_spmv/result.out
  - name: sssp
    reader: pannotia/sssp
    output: sssp/result.out
  - name: sssp_ell
    reader: pannotia/sssp
    output: sssp_ell/result.out
