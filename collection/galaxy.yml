namespace: tf_inventory
name: core
version: 0.0.0
readme: README.md
authors: [The tf-inventory authors]
description: Terraform and OpenTofu state as an Ansible inventory, through the tf-inventory binary.
license: [MIT]
tags: [cloud, infrastructure, terraform, opentofu]
repository: https://github.com/tf-inventory/tf-inventory
build_ignore: ["*.go"]
