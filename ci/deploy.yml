{% import "ci/steps.jinja" as steps %}
{% from "ci/project.jinja" import project %}
# This guards only the deploys that go through it. Turn off any host that deploys on every push.
name: deploy

on:
  push:
    branches: [<< branch | yaml >>]
  workflow_dispatch:
    inputs:
      allow-override:
        description: Honour an emergency `bencium-gates waive --deploy`
        type: boolean
        default: false

permissions:
  contents: read

concurrency:
  group: deploy

env:
  OVERRIDE: ${{ inputs.allow-override == true && '--allow-override' || '' }}

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
<< steps.checkout() >><< steps.gate(source, "audit") >>
{% if not verify_in_ci %}
  gate:
    needs: audit
    runs-on: ubuntu-latest
    steps:
<< steps.checkout() >><< project(scan) >><< steps.gate(source, "deploy") >>
{% endif %}
  deploy:
    needs: << "audit" if verify_in_ci else "[audit, gate]" >>
    runs-on: ubuntu-latest
    permissions:
      contents: write # to push the receipts
    steps:
<< steps.checkout() >><< project(scan) >><< steps.gate(source, "verify" if verify_in_ci else "deploy", rerun=verify_in_ci) | trim("\n") >>
      - name: Deploy
        run: bencium-gates deploy ${OVERRIDE:+"$OVERRIDE"}
      - name: Push the receipts
        if: always()
        env:
          GH_TOKEN: ${{ github.token }}
        run: bencium-gates push-receipts
