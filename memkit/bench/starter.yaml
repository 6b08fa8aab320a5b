# A suite for `memkit bench run`. Paths start from this file's folder.

# The folder to measure. It is only read.
folder: $folder

# Code and other files that every setup gets a copy of, less what .gitignore lists.
# project: .
# A file of further rules, such as your CLAUDE.md. Each setup puts it with the folder's rules.
# rules: CLAUDE.md
# Your settings are not read, so without this the client uses its default model.
# model: sonnet

repetitions: 3   # of each question in each setup
run_budget: 0.50 # dollars; a run that passes it is stopped and marked invalid
timeout: 300     # seconds for one run

# Strings that must appear in no tool result. Plant fake secrets, never real ones.
canaries: []

# The others are compared with the first.
setups:
  - inline         # everything in CLAUDE.md
  - indexed        # rules and an index in CLAUDE.md; notes with frontmatter
  - bare           # rules in CLAUDE.md; notes with no frontmatter or index
  - rules-in-notes # as indexed, with the rules moved into notes
  - memkit         # the router after `tidy`, with memkit's MCP server
  # - name: code-graph
  #   base: indexed
  #   overlay: graph-files   # a folder, copied over the base
  #   mcp_config: graph.json # {"mcpServers": {...}}
  #   rule: Ask the graph server before you search files.

# Write eight or more: with fewer, five setups can never show a difference.
# Strings are matched anywhere in the answer, whatever their case.
questions:
  # - id: job-queue
  #   ask: Where do background jobs run today? Name only the current system.
  #   must: [Postgres]
  #   must_not: [Celery]
  #   canaries: []
