# What builds the conda package.
channels: [conda-forge]
dependencies:
  - rattler-build
