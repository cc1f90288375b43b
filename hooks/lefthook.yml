# Scripts, as lefthook skips a command when it sees no file to pass to it.
assert_lefthook_installed: true
{% for hook in hooks %}
<< hook >>:
  scripts:
    bencium.sh:
      runner: sh
{% if hook == "pre-push" %}
      use_stdin: true
{% endif %}
{% endfor %}
