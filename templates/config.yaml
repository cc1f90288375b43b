verify:
{% if answers.test %}
  cmd:
    - name: tests
      cmd: << answers.test | yaml >>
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
