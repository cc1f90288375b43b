{% import "ci/steps.jinja" as steps %}
# Make both jobs required checks, so that a refused pull request cannot be merged.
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

  replay:
    runs-on: ubuntu-latest
    steps:
<< steps.checkout() >><< steps.replay(source, scan) | trim("\n") >>
