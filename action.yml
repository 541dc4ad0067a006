name: clgauge
description: Fails a change that makes an OpenCL kernel slower or wrong. See docs/recipes.md.

inputs:
  benchmarks:
    description: A spec, a folder of specs or a benchmark program, by its path in the repository.
    required: true
  build:
    description: A shell script that runs in each of the two commits, to build the program.
    default: ""
  device:
    description: As for --device. Give "gpu" on a GPU runner, so that the job fails if the GPU is missing.
    default: ""
  simulate:
    description: Whether to estimate a GPU's times. With "auto", specs are simulated on a runner that has no GPU.
    default: auto
  threshold:
    description: The least change that matters.
    default: ""
  budget:
    description: The time for all benchmarks together.
    default: ""
  fail-on:
    description: What fails the job, beside "slower" and "failed".
    default: differs
  tuned:
    description: The path of a tune file in the repository. Each commit uses its own.
    default: ""
  arguments:
    description: More arguments for clgauge ab, one a line.
    default: ""
  base:
    description: The commit to compare with, in place of the first parent.
    default: ""
  program:
    description: A clgauge that the runner has already. Otherwise it is built.
    default: ""

outputs:
  report:
    description: A folder with comparison.md, comparison.json and comparison.xml.
    value: ${{ steps.gate.outputs.report }}

# Inputs reach the scripts through the environment only, so that no shell reads them as code.
runs:
  using: composite
  steps:
    - id: key
      if: inputs.program == ''
      shell: bash
      run: echo "key=$("$GITHUB_ACTION_PATH/scripts/ci/gate" --build-key)" >>"$GITHUB_OUTPUT"
    - if: inputs.program == ''
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/clgauge-cache
        key: clgauge-${{ steps.key.outputs.key }}
    - id: gate
      shell: bash
      env:
        CLGAUGE_GATE_BENCHMARKS: ${{ inputs.benchmarks }}
        CLGAUGE_GATE_BUILD: ${{ inputs.build }}
        CLGAUGE_GATE_DEVICE: ${{ inputs.device }}
        CLGAUGE_GATE_SIMULATE: ${{ inputs.simulate }}
        CLGAUGE_GATE_THRESHOLD: ${{ inputs.threshold }}
        CLGAUGE_GATE_BUDGET: ${{ inputs.budget }}
        CLGAUGE_GATE_FAIL_ON: ${{ inputs.fail-on }}
        CLGAUGE_GATE_TUNED: ${{ inputs.tuned }}
        CLGAUGE_GATE_ARGUMENTS: ${{ inputs.arguments }}
        CLGAUGE_GATE_BASE: ${{ inputs.base }}
        CLGAUGE_GATE_PROGRAM: ${{ inputs.program }}
        CLGAUGE_GATE_BRANCH_HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        report=$(mktemp -d "$RUNNER_TEMP/clgauge-report.XXXXXXXXXX")
        echo "report=$report" >>"$GITHUB_OUTPUT"
        # In a container the workspace has another owner, and the checkout's own exception for it has ended.
        n=${GIT_CONFIG_COUNT:-0}
        export "GIT_CONFIG_KEY_$n=safe.directory" "GIT_CONFIG_VALUE_$n=$(pwd -P)" GIT_CONFIG_COUNT=$((n + 1))
        # A benchmark's name at the start of a line must not pass for a workflow command.
        echo "::stop-commands::${report##*.}"
        status=0
        "$GITHUB_ACTION_PATH/scripts/ci/gate" "$report" "$RUNNER_TEMP/clgauge-cache" 2>&1 || status=$?
        echo "::${report##*.}::"
        cat "$report/comparison.md" >>"$GITHUB_STEP_SUMMARY"
        exit "$status"
