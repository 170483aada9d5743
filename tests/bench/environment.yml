# The peers that the benchmarks run beside Kinelens. ./dev bench installs them, and those of requirements.txt.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pytorch=2.10=cpu_mkl*
  - pytorch_geometric=2.7
  - torchvision=0.25=cpu*
  - safetensors
  - numpy=2
  - scipy=1
  - pip
