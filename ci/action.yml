name: bencium-gates
description: Audit commits against the gates, or refuse a deploy that has no passing verify receipt.

inputs:
  gate:
    description: >-
      audit: judge the pull request or the pushed history (needs fetch-depth 0).
      replay: run the old tests on the new code (needs fetch-depth 0, and the project set up).
      replay-needed: run nothing, but tell in the output `needed` whether replay has anything to do.
      deploy: require a passing verify receipt for this content.
      verify: make that receipt here, push it home, then gate on it (needs contents write).
    required: true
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
    description: With gate verify, a private SSH key file to sign the receipt with.
    default: ""
  token:
    description: With gate verify, the token that pushes the receipt.
    default: ${{ github.token }}

outputs:
  needed:
    description: With gate replay-needed, true or false.
    value: ${{ steps.gate.outputs.needed }}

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
        RERUN: ${{ inputs.rerun }}
        ALLOW_OVERRIDE: ${{ inputs.allow-override }}
        ALLOWED_SIGNERS: ${{ inputs.allowed-signers }}
        KEY: ${{ inputs.key }}
      run: bash "$GITHUB_ACTION_PATH/gate.sh"
    # A step of its own, so that the project's checks never see the token.
    - name: Push the receipt
      if: always() && inputs.gate == 'verify'
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
      run: bencium-gates push-receipts
