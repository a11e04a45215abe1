# Stands in for servers. Ansible reaches each on this computer.
variable "size" { type = number }

resource "terraform_data" "server" {
  count = var.size
  input = "app-${count.index + 1}"
}

output "servers" {
  value = {
    for server in terraform_data.server : server.output => { ansible_host = "127.0.0.1", ansible_connection = "local" }
  }
}
