{% from "ci/gitlab.jinja" import project %}
# This guards only the deploys that go through it. Turn off any host that deploys on every push.
.bencium-release:
  rules:
{% if verify_in_ci %}
    - if: '$CI_COMMIT_TITLE =~ /^chore: record receipts/'
      when: never
{% endif %}
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE =~ /^(push|web)$/

{% if not verify_in_ci %}
bencium-gate:
  extends: [.bencium-tests, .bencium-release]
  script:
<< project(scan, pipeline.before_script) >>    - bencium-gates deploy-gate --rerun

{% endif %}
# It pushes the record of each deploy to the branch bencium-receipts, and deploys nothing if it cannot.
# From GitLab 18.4, allow that in Settings > CI/CD > Job token permissions. Or put an access token with
# write_repository in a masked variable BENCIUM_TOKEN, whose environment scope is production.
bencium-deploy:
  extends: [.bencium, .bencium-release]
  image: << pipeline.borrowed.get("image", image) | yaml >>
{% if verify_in_ci and "services" in pipeline.borrowed %}
  services: << pipeline.borrowed.services | yaml >>
{% endif %}
  stage: .post # so that it waits for every job of the project's
  environment: production
  resource_group: deploy
  script:
    - |
      token=${BENCIUM_TOKEN-}
      unset BENCIUM_TOKEN
      if [ -n "$token" ]; then
        git config remote.origin.pushurl "${CI_PROJECT_URL%%//*}//bencium@${CI_PROJECT_URL#*//}.git"
        git config --replace-all credential.helper ""
        git config --add credential.helper '!f() { echo "password=$BENCIUM_TOKEN"; }; f'
      fi
<< project(scan) | trim("\n") >>
{% if verify_in_ci %}
    - git config user.name bencium-gates && git config user.email bencium-gates
    - bencium-gates verify --commit --unattended
    - BENCIUM_TOKEN=$token bencium-gates push-receipts
{% endif %}
    - BENCIUM_TOKEN=$token bencium-gates deploy
  artifacts:
    when: always
    paths: [.harness/receipts/]
