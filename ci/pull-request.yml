{% import "ci/steps.jinja" as steps %}
# Make both jobs required checks, so that a refused pull request cannot be merged.
name: bencium-gates

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  # This job can write to the pull request, so it must run none of the project's code.
  audit:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # to read reviews, and to keep one comment up to date
    outputs:
      waived-by: ${{ steps.audit.outputs.waived-by }}
    steps:
<< steps.checkout() >><< steps.audit(source) >>
  replay:
    needs: audit
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
<< steps.checkout() >><< steps.replay(source, scan) | trim("\n") >>
