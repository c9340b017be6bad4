# Every key is optional. `agentmd diff` reads this file from the base, so a change to it applies once it is merged.
version: 1

# What fails the gate. Add `removal` for a deleted instruction file, and `score` for a drop in score.
fail_on: [widening, error]

# What must never be possible, for any agent. No label or flag accepts a violation.
# policy:
#   - call: Bash(git push *)
#     at_most: ask
#     except: [release]
#     reason: A person decides what is pushed.

# exclude: ["tests/fixtures/**"]
# suppressions:
#   - rule: dead-path
#     paths: [docs/AGENTS.md]
#     reason: The build writes these files
