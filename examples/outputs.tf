# Each entry becomes a host in the group target_nodes. "host", "port" and "user"
# say how to reach it, and any other field becomes a host variable.
output "target_nodes" {
  value = { for name, node in terraform_data.node : name => node.output }
}
