# PolyBench-GPU 1.0, with each program's standard output in NAME/run.log under --outputs:
#
#     simverify verify benchmarks/polybench.yaml --outputs runs
#
# The programs write no result. Each compares with the CPU and must count 0 mismatches. That check
# counts NaN as a match, so a pass here is weaker than one against a golden.
version: 1
benchmarks:
  - {name: 2DCONV, check: log, log: 2DCONV/run.log}
  - {name: 2MM, check: log, log: 2MM/run.log}
  - {name: 3DCONV, check: log, log: 3DCONV/run.log}
  - {name: 3MM, check: log, log: 3MM/run.log}
  - {name: ATAX, check: log, log: ATAX/run.log}
  - {name: BICG, check: log, log: BICG/run.log}
  - {name: CORR, check: log, log: CORR/run.log}
  - {name: COVAR, check: log, log: COVAR/run.log}
  - {name: FDTD-2D, check: log, log: FDTD-2D/run.log}
  - {name: GEMM, check: log, log: GEMM/run.log}
  - {name: GESUMMV, check: log, log: GESUMMV/run.log}
  - {name: GRAMSCHM, check: log, log: GRAMSCHM/run.log}
  - {name: MVT, check: log, log: MVT/run.log}
  - {name: SYR2K, check: log, log: SYR2K/run.log}
  - {name: SYRK, check: log, log: SYRK/run.log}
