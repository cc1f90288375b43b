verify:
{% if checks %}
  cmd:
{% for name, check in checks.items() %}
    - name: << name >>
      cmd: << check.cmd | yaml >>
{% if check.junit %}
      junit: << check.junit | yaml >>
{% endif %}
{% if check.replay %}
      replay: << check.replay | yaml >> # runs changed test files as they were
{% endif %}
{% endfor %}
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
