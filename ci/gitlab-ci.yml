{% from "ci/gitlab.jinja" import project %}
# .gitlab-ci.yml includes this file. Turn on "Pipelines must succeed".
include:
  - local: .gitlab/bencium-deploy.yml
    rules:
      - exists: [.gitlab/bencium-deploy.yml]

.bencium:
  image: python:3.13
{% if "tags" in pipeline.borrowed %}
  tags: << pipeline.borrowed.tags | yaml >>
{% endif %}
  stage: << pipeline.stage | yaml >>
  # Other jobs' caches and artifacts would be files that no commit holds.
  inherit:
    default: [tags]
  dependencies: []
  variables:
    GIT_DEPTH: 0
  before_script:
    - |
      python=python3
      if ! python3 -I -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))'; then
        apk add python3 git || { apt-get update && apt-get install --yes python3-venv git; }
        python=/usr/bin/python3
      fi
      bencium=$(mktemp -d)
      "$python" -I -m venv "$bencium/venv"
      "$bencium/venv/bin/pip" install --quiet << source.requirement | shell >>
      ln -s "$bencium/venv/bin/bencium-gates" "$bencium"
      export PATH="$bencium:$PATH"
    - git fetch --quiet origin "+refs/heads/*:refs/remotes/origin/*"

# For the jobs that run the project's tests.
.bencium-tests:
  extends: .bencium
{% if "image" not in pipeline.borrowed %}
  image: << image | yaml >>
{% endif %}
{% for key, value in pipeline.borrowed.items() if key != "tags" %}
  << key >>: << value | yaml >>
{% endfor %}

{% if pipeline.is_for_merge_requests %}
{% set changes = '$CI_PIPELINE_SOURCE == "merge_request_event"' %}
{% else %}
{% set changes = "$CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH" %}
{% endif %}
# These rules put our jobs in the pipeline that runs the project's tests. Change both together:
# a merge request would take a pipeline that held only our jobs for the whole answer.
bencium-audit:
  extends: .bencium
  rules:
    - if: << changes >>
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - bencium-gates audit

bencium-replay:
  extends: .bencium-tests
  rules:
    - if: << changes >>
  script:
    - needed=$(bencium-gates replay --needed)
    - if [ "$needed" = false ]; then exit; fi
<< project(scan, pipeline.before_script) >>    - bencium-gates replay
