name: bencium-gates
description: Audit commits against the gates, refuse a deploy that must not go out, or record one that has.
inputs:
  gate:
    description: >-
      audit: judge the pull request or the pushed history (needs fetch-depth 0).
      replay: run the old tests on the new code (needs fetch-depth 0, and the project set up).
      replay-needed: run nothing, but tell in the output `needed` whether replay has anything to do.
      deploy: require a passing verify receipt for this content, and a ledger that allows it (needs fetch-depth 0).
      verify: make that receipt here, push it home, then gate on it (needs contents write).
      record: after your own deploy step, check health, smoke-test and write the ledger (needs contents write).
      recheck: after a review, run the pull request's checks again (needs actions write).
      install: only put the program on PATH.
    required: true
  environment:
    description: With gate deploy, verify or record, the environment in .harness/config.yaml.
    default: production
  record:
    description: With gate audit on the default branch, write merged pull requests to the ledger (needs contents write).
    default: "false"
  waived-by:
    description: With gate replay, the audit's output of this name.
    default: ""
  rerun:
    description: With gate deploy, run the checks again, which refutes a receipt written by hand.
    default: "true"
  allow-override:
    description: Honour an emergency `waive --deploy`. Only a manual run may.
    default: "false"
  allowed-signers:
    description: A file of trusted keys from outside the repository, in OpenSSH's format.
    default: ""
  key:
    description: A private SSH key file to sign what this step records.
    default: ""
  token:
    description: Reads reviews, and fetches and pushes the ledger. None of the project's commands is given it.
    default: ${{ github.token }}
outputs:
  needed:
    description: With gate replay-needed, true or false.
    value: ${{ steps.gate.outputs.needed }}
  waived-by:
    description: With gate audit, the reviewer whose approval has a `Waive:` line, if there is one.
    value: ${{ steps.gate.outputs.waived-by }}
runs:
  using: composite
  steps:
    - name: Install bencium-gates
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/install.sh"
    - name: Run the gate
      id: gate
      shell: bash
      env:
        GATE: ${{ inputs.gate }}
        ENVIRONMENT: ${{ inputs.environment }}
        RECORD: ${{ inputs.record }}
        WAIVED_BY: ${{ inputs.waived-by }}
        RERUN: ${{ inputs.rerun }}
        ALLOW_OVERRIDE: ${{ inputs.allow-override }}
        ALLOWED_SIGNERS: ${{ inputs.allowed-signers }}
        KEY: ${{ inputs.key }}
        BENCIUM_TOKEN: ${{ !startsWith(inputs.gate, 'replay') && inputs.token || '' }}
      run: exec bash "$GITHUB_ACTION_PATH/gate.sh"
    - name: Push the receipts
      if: always() && (inputs.gate == 'verify' || inputs.gate == 'record')
      shell: bash
      env:
        BENCIUM_TOKEN: ${{ inputs.token }}
      run: bencium-gates push-receipts
