# What makes the self-contained folder and the conda package.
channels: [conda-forge]
dependencies:
  - patchelf
  - rattler-build
