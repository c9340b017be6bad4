name: agentmd

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled]
  merge_group:

permissions:
  contents: read

jobs:
  agentmd:
    runs-on: ubuntu-latest
    env:
      # Adding the label accepts what the pull request holds at that moment. A later push needs it added again.
      # A merge queue has no labels, and takes only pull requests that have passed this check.
      APPROVED: ${{ (github.event.label.name == 'agentmd-approved' || github.event_name == 'merge_group') && '**' || '' }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      # The repository that you keep agentmd's source in, and the commit to run.
      - uses: OWNER/agentmd@COMMIT
        with:
          allow-widening: ${{ env.APPROVED }}
          allow-removal: ${{ env.APPROVED }}
