compose:
  role: tags.Role | lower
  unseen: role ~ '!'
groups:
  web: tags.Role == 'web'
  big-ones: cpu > 4
  2nd: "'b' in taglist"
  composed: role == 'web'
  not_composed: unseen is not defined
  missing: tags.Nope == 'x'
  not_missing: tags.Nope != 'x'
  guarded: tags.Port is defined and tags.Port | int == 22
  public: public_ip | length > 0
  one_backslash: name is match('web-\d+')
  two_backslashes: name is match('web-\\d+')
  searched: name is search('db', ignorecase=true)
  both: cpu > 1 and not name.startswith('web')
  by_name: inventory_hostname == 'h2'
  after_web: "'web' in group_names"
  always: true
  never: false
  wrong_type: name > 1
keyed_groups:
  - {key: tags.Role}
  - {key: tags.Role, prefix: role}
  - {key: tags.Role, prefix: dash, separator: "-"}
  - {key: tags.Role, separator: ""}
  - {key: role, prefix: lower, parent_group: roles}
  - {key: name, prefix: name, parent_group: "of_{{ tags.Role }}"}
  - {key: tags, prefix: tag}
  - {key: tags, prefix: trimmed, trailing_separator: false}
  - {key: tags, prefix: kept, trailing_separator: true}
  - {key: tags, prefix: filled, default_value: none}
  - {key: tags, prefix: dotted, separator: "."}
  - {key: taglist, prefix: list}
  - {key: taglist, prefix: listed, default_value: blank}
  - {key: ports, prefix: port}
  - {key: public_ip, prefix: public}
  - {key: public_ip, prefix: reach, default_value: private}
  - {key: nul, prefix: nul}
  - {key: nul, prefix: nul, default_value: unset}
  - {key: empty, prefix: empty}
  - {key: tags.Nope, prefix: nope}
  - {key: tags.Nope, prefix: nope, default_value: unset}
  - {key: "tags.Nope | default('x')", prefix: fallback}
  - {key: "cpu | string", prefix: cpu}
  - {key: "tags.Groups.split(',')", prefix: split}
  - {key: "nics | map(attribute='ip') | list", prefix: nic, parent_group: all-nics}
