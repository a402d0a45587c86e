# ptx-tidy uses all cores by itself, hence require_serial. pre-commit shows what a passing hook
# prints only with verbose, and warnings pass.
- id: ptx-tidy
  name: ptx-tidy
  description: Check PTX and inline asm with the ptx-tidy of this revision
  language: script
  entry: src/packaging/hook.sh
  files: &files (?i)\.(ptx|cu|cuh|hip|[ch](c|h|pp|xx|\+\+)|h|inl|ipp|tpp|py|rs|ll|mlir|jl|mojo)$
  require_serial: true
  verbose: true

- id: ptx-tidy-system
  name: ptx-tidy
  description: Check PTX and inline asm with the ptx-tidy on PATH
  language: system
  entry: ptx-tidy
  files: *files
  require_serial: true
  verbose: true
