name: ptx-tidy
description: Check NVIDIA PTX and inline asm, with no CUDA toolkit
branding:
  icon: cpu
  color: green

inputs:
  args:
    description: Options and paths for ptx-tidy. Quotes keep words together. By default, "."
    default: ''
  wrap:
    description: If true, later steps check the PTX that they build, with args as the options.
    default: 'false'
  sarif-file:
    description: Also write the findings to this file, for code scanning.
    default: ''
  executable:
    description: A ptx-tidy that is already installed. By default the action gets that of its own revision.
    default: ''

runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/src/packaging/action.sh"'
      env:
        ARGS: ${{ inputs.args }}
        WRAP: ${{ inputs.wrap }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        EXECUTABLE: ${{ inputs.executable }}
        REPOSITORY: ${{ github.action_repository }}
        REVISION: ${{ github.action_ref }}
