plugin: tf_inventory.core.state
sources:
  - .

members:
  dbservers: [db]
  webservers: [web]

vars:
  ansible_connection: local

host_vars:
  db-1: {role: primary}
