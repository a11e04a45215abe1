plugin: tf_inventory.core.state
sources:
  - ../tfstate/aws.tfstate

# The names from old.ini. A machine that is not here keeps its own.
rename:
  "aws_instance.web[0]": alpha
  "aws_instance.web[1]": beta
  aws_instance.db: primary

members:
  database: [db]
  frontend: [web]
children:
  site: [frontend, database]

group_vars:
  site: {ansible_user: ubuntu, motd: "{{ inventory_hostname }} is managed"}

host_vars:
  alpha: {http_port: 8080}
  beta: {http_port: 8081}
