# All always run: a deleted file, a manifest or a moved source file can change the result.
- id: agentmd
  name: agentmd check
  description: Fail on errors in coding-agent instruction files.
  entry: agentmd check
  language: rust
  pass_filenames: false
  always_run: true
- id: agentmd-diff
  name: agentmd diff
  description: Fail if a commit widens what a coding agent may do, or makes its instructions worse.
  entry: agentmd diff HEAD
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

# These two run the agentmd on the PATH, so they need no Rust and build nothing.
- id: agentmd-system
  name: agentmd check
  description: Fail on errors in coding-agent instruction files, with an installed agentmd.
  entry: agentmd check
  language: system
  pass_filenames: false
  always_run: true
- id: agentmd-diff-system
  name: agentmd diff
  description: Fail if a commit widens what a coding agent may do, with an installed agentmd.
  entry: agentmd diff HEAD
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
