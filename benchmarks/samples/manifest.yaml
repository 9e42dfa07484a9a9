# The sample suite. `make samples` builds its programs.
#
# A sum of terms of both signs can land near zero and keep the rounding error of its terms, so
# such fields are bounded by their peak. Each bound is about five times the error seen on a CPU.
version: 1
outputs: ../../results/samples
golden: ../../golden
defaults:
  command: '"${SAMPLE_BIN:-{manifest}/../../build/samples/cpu}"/{name} {output}'
benchmarks:
  - name: coulomb
    layout: "u32 ny; u32 nx; f32 potential[ny][nx]"
    output: coulomb.bin
    golden: coulomb.bin
    # 32 signed terms, each with an rsqrt that a GPU may get wrong by 2 ulp.
    tolerance: {peak: 2e-6}

  - name: stencil
    output: stencil.h5
    golden: stencil.h5
    # A few roundings of values near 300, none of which is near zero.
    tolerance: {rel: 5e-7}

  - name: spmv
    layout: "u32 n; f32 y[n]"
    output: spmv.bin
    golden: spmv.bin
    # Up to 24 signed products, with or without fused multiply-add.
    tolerance: {peak: 1e-6}

  # Integer arithmetic is exact, so this and the next have no tolerance.
  - name: sad
    layout: "u32 patches; u32 ny; u32 nx; u16 sums[patches][ny][nx]"
    output: sad.bin
    golden: sad.bin

  - name: histogram
    layout: "u32 bins; u32 counts[bins]"
    output: histogram.bin
    golden: histogram.bin

  - name: gemm
    reader: text
    output: gemm.txt
    golden: gemm.txt
    # 48 signed products, with or without fused multiply-add. The nine printed digits add nothing.
    tolerance: {peak: 1e-6}
