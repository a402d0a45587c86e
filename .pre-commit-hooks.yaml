# ptx-tidy uses all cores by itself, hence require_serial.
- id: ptx-tidy
  name: ptx-tidy
  description: Check PTX and inline asm with a ptx-tidy that is built from this revision
  language: script
  entry: bootstrap run
  files: &files \.(ptx|cu|cuh|hip)$
  require_serial: true

- id: ptx-tidy-system
  name: ptx-tidy
  description: Check PTX and inline asm with the ptx-tidy on PATH
  language: system
  entry: ptx-tidy
  files: *files
  require_serial: true
