verify:
{% if answers.test %}
  cmd:
    - name: tests
      cmd: << tests.cmd | yaml >>
{% if tests.junit %}
      junit: << tests.junit | yaml >>
{% endif %}
{% if tests.replay %}
      replay: << tests.replay | yaml >> # runs changed test files as they were
{% endif %}
{% else %}
  cmd: [] # checks, each with a name and a cmd
{% endif %}
{% if "deploy" not in taken %}
deploy:
  cmd: << answers.deploy | yaml >>
  url: "" # what [deployed] rows see as $DEPLOY_URL
  health: "" # a URL or a command, tried after each deploy and rollback
{% endif %}
{% if "rollback" not in taken %}
rollback:
  cmd: ""
{% endif %}
