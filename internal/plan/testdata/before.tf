resource "terraform_data" "node" {
  count = 2
  input = "node-${count.index}"
}
resource "terraform_data" "moves" { input = "moves" }
resource "terraform_data" "forgotten" { input = "forgotten" }
resource "terraform_data" "replaced" { triggers_replace = 1 }
resource "terraform_data" "updated" { input = "old" }
output "changed" { value = "old" }
output "dropped" { value = "dropped" }
