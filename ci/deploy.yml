{% import "ci/steps.jinja" as steps %}
{% from "ci/project.jinja" import project %}
{% set targets = config.environments.values() | selectattr("cmd") | list or [config.environments.production] %}
{% set names = targets | map(attribute="name") | list %}
{% macro job(name) %}<< "deploy" if name == "production" else "deploy-" ~ name >>{% endmacro %}
{% set on_default = "github.ref == 'refs/heads/" ~ branch | replace("'", "''") ~ "'" %}
# This guards only the deploys that go through it. Turn off any host that deploys on every push.
name: deploy

on:
  push:
    branches: [<< branch | yaml >>]
  workflow_dispatch:
    inputs:
      action:
        description: What to do. A resume goes on to deploy.
        type: choice
        options: [deploy, resume, rollback]
        default: deploy
      environment:
        description: Which environment to resume or roll back
        type: choice
        options: << names | yaml >>
        default: << ("production" if "production" in names else names[-1]) | yaml >>
      reason:
        description: Why you resume or roll back
        type: string
      allow-override:
        description: Honour an emergency `bencium-gates waive --deploy`
        type: boolean
        default: false

permissions:
  contents: read

# Pushes take turns. A manual run waits for none and is cancelled by none; the ledger keeps two deploys apart.
concurrency:
  group: deploy-${{ github.event_name == 'push' && 'pushes' || github.run_id }}

env:
  OVERRIDE: ${{ inputs.allow-override == true && '--allow-override' || '' }}

jobs:
  history:
    if: >-
      << on_default >> && inputs.action != 'rollback'
      && github.event.head_commit.message != 'chore: record receipts'
    runs-on: ubuntu-latest
    permissions:
      contents: write # to push the ledger
      pull-requests: read
    steps:
<< steps.checkout() >><< steps.audit(source, record=true, manual=true) | trim("\n") >>
      - name: Resume
        if: inputs.action == 'resume'
<< steps.token() >>
          REASON: ${{ inputs.reason }}
          ENVIRONMENT: ${{ inputs.environment }}
        run: bencium-gates resume --env "$ENVIRONMENT" -- "$REASON"
{% if not verify_in_ci %}

  gate:
    needs: history
    runs-on: ubuntu-latest
    steps:
<< steps.checkout() >><< project(scan) >><< steps.gate(source, "deploy", config.way_to(names[-1] if "production" not in names else "production")[0].name) | trim("\n") >>
{% endif %}
{% for target in targets %}

  << job(target.name) >>:
    needs: [history<< "" if verify_in_ci else ", gate" >><< ", " ~ job(target.after) if target.after in names else "" >>]
    runs-on: ubuntu-latest
    environment: << target.name | yaml >>
    permissions:
      contents: write # to push the ledger and the receipts
    steps:
<< steps.checkout() >><< project(scan) >><< (steps.gate(source, "verify", target.name) if verify_in_ci else steps.install(source)) | trim("\n") >>
      - name: Deploy
<< steps.token() >>
        run: |
{% if target.name == "production" %}
          bencium-gates deploy ${OVERRIDE:+"$OVERRIDE"}
{% else %}
          test -n "$OVERRIDE" || bencium-gates deploy --env << target.name >>
{% endif %}
      - name: Push the receipts
        if: always()
<< steps.token() >>
        run: bencium-gates push-receipts
{% endfor %}

  rollback:
    if: << on_default >> && inputs.action == 'rollback'
    runs-on: ubuntu-latest
    environment: ${{ inputs.environment }}
    permissions:
      contents: write # to push the ledger
    steps:
<< steps.checkout() >><< project(scan) >><< steps.install(source) | trim("\n") >>
      - name: Roll back
<< steps.token() >>
          REASON: ${{ inputs.reason || 'No reason was given' }}
          ENVIRONMENT: ${{ inputs.environment }}
        run: bencium-gates rollback --yes --env "$ENVIRONMENT" -- "$REASON"
      - name: Push the receipts
        if: always()
<< steps.token() >>
        run: bencium-gates push-receipts
