module "application" {
  source = "../../../modules/application"
  size   = 1
}

output "app" { value = module.application.servers }
