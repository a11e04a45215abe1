module "application" {
  source = "../../../modules/application"
  size   = 2
}

output "app" { value = module.application.servers }
