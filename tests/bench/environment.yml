# The peers that the benchmarks run beside Kinelens. ./dev bench installs them.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pytorch=2.10=cpu_mkl*
  - numpy=2
