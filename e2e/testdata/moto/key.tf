# A machine that accepts a key which Terraform made.
variable "login" { type = string }

resource "tls_private_key" "deploy" { algorithm = "ED25519" }

resource "local_sensitive_file" "key" {
  filename        = "${path.module}/keys/deploy key"
  content         = tls_private_key.deploy.private_key_openssh
  file_permission = "0600"
}

data "aws_ami" "any" {
  owners      = ["amazon"]
  most_recent = true
  filter {
    name   = "name"
    values = ["al2023-ami-2*x86_64"]
  }
}

resource "aws_instance" "app" {
  ami           = data.aws_ami.any.id
  instance_type = "t3.small"
  tags          = { Name = "app-1" }
  user_data_base64 = base64gzip("#cloud-config\n${yamlencode({
    users = [{ name = var.login, ssh_authorized_keys = [tls_private_key.deploy.public_key_openssh] }]
  })}")
}

output "public_key" { value = tls_private_key.deploy.public_key_openssh }
