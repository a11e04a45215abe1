# Copy the tf-inventory binary into this folder. It finds this file beside itself,
# and Ansible passes over hidden files. Paths are relative, so the directory can move.
plugin: tf-inventory
sources: [../project/terraform.tfstate] # or a URL, or {backend: s3, config: {...}}
