# Include this file in .gitlab-ci.yml, and turn on "Pipelines must succeed".
# The jobs need an image with Python 3.11 or later, git, and whatever the project's own commands use.
.bencium:
  image: python:3.13
  variables:
    GIT_DEPTH: 0
  before_script:
    - python3 -I -m venv /tmp/bencium
    - << ("/tmp/bencium/bin/pip install --quiet " ~ (source.requirement | shell)) | yaml >>
    - ln -sf /tmp/bencium/bin/bencium-gates /usr/local/bin/
    - git fetch --quiet origin "+refs/heads/*:refs/remotes/origin/*"

bencium-audit:
  extends: .bencium
  stage: test
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - bencium-gates audit

bencium-replay:
  extends: .bencium
  stage: test
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - needed=$(bencium-gates replay --needed)
    - |
      if [ "$needed" = true ]; then
        : # Install what the project's commands need here.
      fi
    - bencium-gates replay

bencium-deploy:
  extends: .bencium
  stage: deploy
  needs: [bencium-audit]
  resource_group: deploy
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    # Install what the project's commands need here.
{% if verify_in_ci %}
    - git config user.name bencium-gates && git config user.email bencium-gates
    - bencium-gates verify --commit --unattended
{% else %}
    - bencium-gates deploy-gate --rerun
{% endif %}
    # The job's token must be allowed to push: Settings > CI/CD > Job token permissions.
    - bencium-gates deploy || { bencium-gates push-receipts; exit 1; }
    - bencium-gates push-receipts
  artifacts:
    when: always
    paths: [.harness/receipts/]
