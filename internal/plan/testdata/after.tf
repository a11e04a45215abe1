resource "terraform_data" "node" {
  count = 1
  input = "node-${count.index}"
}
resource "terraform_data" "moved" {
  for_each = toset(["a.b"])
  input    = "moves"
}
moved {
  from = terraform_data.moves
  to   = terraform_data.moved["a.b"]
}
removed {
  from = terraform_data.forgotten
  lifecycle { destroy = false }
}
resource "terraform_data" "imported" {}
import {
  to = terraform_data.imported
  id = "from-elsewhere"
}
resource "terraform_data" "replaced" { triggers_replace = 2 }
resource "terraform_data" "updated" { input = "new" }
resource "terraform_data" "added" {}
output "changed" { value = "new" }
output "added" { value = terraform_data.added.id }
