# The policy of bencium-gates. A change that is not plainly stricter needs a waiver.
version: 1
plan:
  required: << strict | lower >> # every source change needs an approved plan
  small: 30 # lines that `approve --staged` covers without one
  free: [] # more paths that are not source, as gitignore patterns
decisions:
  dirs: [.harness/archive<< ", " ~ (scan.adr_dir | yaml) if scan.adr_dir else "" >>] # new records go to the first
  paths: [] # any change here needs a decision
acceptance:
  file: << (scan.acceptance_file or "ACCEPTANCE.md") | yaml >>
  require_receipt: << strict | lower >> # a row is ticked only by verify or smoke
relayed: [approval] # what an agent may record on a person's word
signed: [] # receipt kinds that count only when signed by a key in .harness/allowed_signers
disable: [] # rule ids
