{% from "ci/gitlab.jinja" import project %}
{% set targets = config.environments.values() | selectattr("cmd") | list %}
{% set names = targets | map(attribute="name") | list %}
{% macro job(name) %}bencium-deploy<< "" if name == "production" else "-" ~ name >>{% endmacro %}
# This guards only the deploys that go through it. Turn off any host that deploys on every push.
#
# A deploy is first recorded on the branch bencium-receipts, and does not start if that push fails.
# From GitLab 18.4, let jobs push in Settings > CI/CD > Job token permissions. Or put an access token with
# write_repository in a masked, protected variable BENCIUM_TOKEN, scoped to the environments below.
.bencium-release:
  rules:
    - if: '$CI_COMMIT_TITLE == "chore: record receipts"'
      when: never
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE =~ /^(push|web)$/
{% if not verify_in_ci %}

bencium-gate:
  extends: [.bencium-tests, .bencium-release]
  script:
<< project(scan, pipeline.before_script) | trim("\n") >>
    - bencium-gates deploy-gate --rerun --env << config.way_to("production" if "production" in names else names[-1])[0].name >>
{% endif %}
{% for target in targets %}

<< job(target.name) >>:
  extends: [.bencium, .bencium-release]
  image: << pipeline.borrowed.get("image", image) | yaml >>
{% if verify_in_ci and "services" in pipeline.borrowed %}
  services: << pipeline.borrowed.services | yaml >>
{% endif %}
  stage: .post # so that it waits for every job of the project's
{% if target.after in names %}
  needs: [<< job(target.after) >>]
{% endif %}
  environment: << target.name | yaml >>
  resource_group: << target.name | yaml >>
  script:
    - token=${BENCIUM_TOKEN-} && unset BENCIUM_TOKEN
<< project(scan) | trim("\n") >>
    - export BENCIUM_TOKEN="$token" # bencium-gates passes it to no command of the project's
{% if verify_in_ci %}
    - git config user.name bencium-gates && git config user.email bencium-gates
    - bencium-gates verify --commit --unattended
{% endif %}
    - bencium-gates deploy --env << target.name >> || { bencium-gates push-receipts; exit 1; }
    - bencium-gates push-receipts
{% endfor %}
