- repo: << source.url | yaml >>
  rev: << source.revision | yaml >>
  hooks:
{% for id in ids %}
    - id: << id >>
{% endfor %}
