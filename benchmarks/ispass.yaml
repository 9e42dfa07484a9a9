# ISPASS-2009, with one folder for each program under --outputs and under --golden:
#
#     simverify verify benchmarks/ispass.yaml --outputs runs --golden golden
#
# run.log is a program's standard output. Name it as `log` in any entry to have the run itself
# judged too. For an Accel-Sim tree, `simverify init` writes a manifest from the tree.
version: 1
benchmarks:
  - name: AES
    # Its file's name holds a number; put yours here.
    reader: ispass/AES
    output: AES/output_0.dat
  - name: BFS
    reader: ispass/BFS
    output: BFS/result.txt
  - name: CP
    # Run with -o ref.txt.
    reader: ispass/CP
    output: CP/ref.txt
  - name: DG
    reader: ispass/DG
    output: DG/run.log
    log: DG/run.log
  - name: LIB
    reader: ispass/LIB
    output: LIB/run.log
    log: LIB/run.log
  - name: LPS
    reader: ispass/LPS
    output: LPS/run.log
    log: LPS/run.log
  - name: MUM
    reader: ispass/MUM
    output: MUM/run.log
    log: MUM/run.log
  - name: NN
    reader: ispass/NN
    output: NN/out.res
  - name: NQU
    reader: ispass/NQU
    output: NQU/run.log
    log: NQU/run.log
  - name: RAY
    reader: ispass/RAY
    output: RAY/run.log
    log: RAY/run.log
  - name: STO
    check: log
    log: STO/run.log
  - name: WP
    # Its file's name holds the step; put yours here.
    reader: ispass/WP
    output: WP/snap_gpu_010
