{% import "ci/steps.jinja" as steps %}
# Make the audit job a required check, so that a refused pull request cannot be merged.
name: bencium-gates

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
<< steps.checkout() >><< steps.gate(source, "audit", manual=false) | trim("\n") >>
