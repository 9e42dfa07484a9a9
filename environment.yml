# Everything that the build needs, without root:
#
#     conda env create -f environment.yml && conda activate simverify
#     make install PREFIX="$CONDA_PREFIX"
name: simverify
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - make
  - pkg-config
  - hdf5
  - yaml
  - jansson
  - xxhash
  - libdeflate
  - zlib
  - zstd
  - xz
  - bzip2
  - liblzf
