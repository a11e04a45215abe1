# A pipeline that needs no cloud account: terraform_data stands in for machines.

variable "nodes" {
  description = "The machines to pretend to create. These two are the computer that runs Ansible."
  type        = map(map(any))
  default = {
    node1 = { host = "127.0.0.1", port = 22, ansible_connection = "local" }
    node2 = { host = "127.0.0.1", port = 22, ansible_connection = "local" }
  }
}

resource "terraform_data" "node" {
  for_each = var.nodes
  input    = each.value
}
