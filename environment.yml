# Everything that builds, checks and runs Kinelens. ./dev installs it.
channels: [conda-forge]
dependencies:
  - c-compiler
  - cxx-compiler
  - gxx=15
  - cmake=4
  - ninja=1
  - ccache=4
  - mold=2
  - pkg-config
  - clang-tools=22
  - ruff=0.16
  - mypy=2
  - qt6-main=6.10
  - vtk-base=9.6
  - vtk-io-ffmpeg=9.6  # VTK's CMake package fails without it
  - tbb-devel          # likewise
  - libgl-devel
  - libtorch=2.10=cpu_mkl*
  - hdf5=1.14
  - highfive=3.2
  - sqlitecpp=3.3
  - qwt=6.3
  - simdjson=4.6
  - fast_float=8.1
  - cli11=2.7
  - indicators=2.3
  - rapidcheck=2023.4
  - fonts-conda-forge
