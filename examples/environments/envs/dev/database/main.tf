module "database" {
  source = "../../../modules/database"
  name   = "dev"
}

output "db_endpoint" { value = module.database.endpoint }
