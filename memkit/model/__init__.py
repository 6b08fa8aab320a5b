"""Notes, entries, links, clocks, policy, plans and findings. No I/O."""
