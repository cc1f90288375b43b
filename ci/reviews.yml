{% import "ci/steps.jinja" as steps %}
# Lets a review count as a person's yes. Neither job is a required check.
name: bencium-gates reviews

on:
  pull_request_review:
    types: [submitted, edited, dismissed]
  push:
    branches: [<< branch | yaml >>]

permissions: {}

jobs:
  # A fork's run gets no token that could do this. There, press "Re-run all jobs" after reviewing.
  recheck:
    if: >-
      github.event_name == 'pull_request_review' && github.event.review.state != 'commented'
      && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    permissions:
      actions: write # to run the required checks again
    steps:
<< steps.recheck(source) >>
  record:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write # to push the ledger
      pull-requests: read
    steps:
<< steps.checkout() >><< steps.audit(source, record=true) | trim("\n") >>
