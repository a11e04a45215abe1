#!/usr/bin/env tf-inventory
plugin: tf-inventory
sources:
  - ../tfstate/aws.tfstate
address: [private, name]
vars: {ansible_user: "ubuntu"}
hostnames: ["tag:Name"]
