# Machines and autoscaling groups in two regions. AWS_ENDPOINT_URL leads to moto.
provider "aws" {
  region = "eu-west-1"
  default_tags { tags = { Project = "shop" } }
}

data "aws_ami" "any" {
  for_each    = toset(["eu-west-1", "us-east-1"])
  region      = each.key
  owners      = ["amazon"]
  most_recent = true
  filter {
    name   = "name"
    values = ["al2023-ami-2*x86_64"]
  }
}

resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }

resource "aws_subnet" "main" {
  for_each          = { a = 1, b = 2 }
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.${each.value}.0/24"
  availability_zone = "eu-west-1${each.key}"
}

resource "aws_security_group" "web" {
  name   = "web-sg"
  vpc_id = aws_vpc.main.id
}

resource "aws_instance" "app" {
  for_each = {
    web-1 = { role = "web", env = "prod", zone = "a", type = "t3.small" }
    web-2 = { role = "web", env = "dev", zone = "b", type = "t3.small" }
    db-1  = { role = "db", env = "prod", zone = "b", type = "m5.large" }
  }
  ami                         = data.aws_ami.any["eu-west-1"].id
  instance_type               = each.value.type
  subnet_id                   = aws_subnet.main[each.value.zone].id
  vpc_security_group_ids      = [aws_security_group.web.id]
  associate_public_ip_address = each.key == "web-1"
  tags                        = { Name = each.key, Role = each.value.role, Env = each.value.env }
}

resource "aws_ec2_instance_state" "off" {
  instance_id = aws_instance.app["web-2"].id
  state       = "stopped"
}

resource "aws_launch_template" "worker" {
  for_each      = data.aws_ami.any
  region        = each.key
  image_id      = each.value.id
  instance_type = "t3.micro"
}

resource "aws_autoscaling_group" "workers" {
  for_each            = aws_launch_template.worker
  region              = each.key
  name                = "workers"
  min_size            = each.key == "eu-west-1" ? 2 : 1
  max_size            = 200
  vpc_zone_identifier = each.key == "eu-west-1" ? [aws_subnet.main["a"].id] : null
  availability_zones  = each.key == "eu-west-1" ? null : ["us-east-1a"]

  wait_for_capacity_timeout = "0"
  launch_template { id = each.value.id }
  tag {
    key                 = "Role"
    value               = "worker"
    propagate_at_launch = true
  }
}

data "aws_instances" "workers" {
  instance_tags = { "aws:autoscaling:groupName" = aws_autoscaling_group.workers["eu-west-1"].id }
}
