plugin: tf-inventory
sources: [../tfstate/aws.tfstate]
address: [private, name]
include_stopped: true
output_vars: all
vars: {ansible_user: ubuntu, greeting: "{{ 1 + 1 }}", literal: !unsafe "{{ x }}", ports: [22, 80]}
hostnames: ["tag:Name"]
compose: {size: "instance_type.split('.') | last"}
groups: {front-end: "'web' in group_names"}
keyed_groups: [{key: tags.Env, prefix: env, parent_group: envs}]
children: {backend: [db, batch]}
members: {first: [web-2, "web-*"], spare: []}
group_vars: {db: {ansible_port: 2222}}
