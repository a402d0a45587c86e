# The conda package: all that `make install` gives, and the Python package. docs/python.md has the
# command that builds it.
context:
  # The second pair of brackets in AC_INIT. load_from_file needs --experimental.
  version: ${{ ((load_from_file("../../../configure.ac") | split("["))[2] | split("]"))[0] }}

package:
  name: ptx-tidy
  version: ${{ version }}

source:
  path: ../../..

build:
  skip: win
  python:
    # It holds no compiled Python, so one package serves every Python.
    version_independent: true
  script: build.sh

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }} # for its runtime library, which demangles
    - ${{ stdlib("c") }}
    - autoconf
    - automake
    - bison
    - flex
    - libtool
    - make
    - pkg-config
  host:
    - jansson
    - libutf8proc
    - lz4-c
    - zstd
    - pip
    - python 3.9.*
  run:
    - python >=3.9

tests:
  - script:
      - ptx-tidy --asm 'popc.b32 %r1, %r2;'
      - python -c 'import ptx_tidy; assert ptx_tidy.check("popc.u32 %r1, %r2;").errors'

about:
  summary: Linter and validator for NVIDIA PTX, inline asm and Triton's kernels
  license: MIT
  license_file: LICENSE
