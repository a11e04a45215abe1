- id: tf-inventory-check
  name: tf-inventory check --offline
  description: Validates each changed tf-inventory config, without reading a state.
  language: golang
  entry: tf-inventory check --offline
  files: (^|/)\.?tf-inventory(\.ya?ml)?$
  types: [text]
