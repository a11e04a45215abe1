# Stands in for a managed database: it has an address, and is no host.
variable "name" { type = string }

resource "terraform_data" "database" {
  input = "${var.name}.db.example.com:5432"
}

output "endpoint" { value = terraform_data.database.output }
