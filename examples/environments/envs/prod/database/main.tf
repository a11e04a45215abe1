module "database" {
  source = "../../../modules/database"
  name   = "prod"
}

output "db_endpoint" { value = module.database.endpoint }
