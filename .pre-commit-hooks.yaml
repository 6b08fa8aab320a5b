# Name the folder with `args: [docs/notes]`, or with `folder:` in the repository's memkit.yaml.
# Both always run, because pre-commit does not count a deleted note as a changed file.
- id: memkit-index
  name: memkit index
  description: Fails if the generated index or the router's header is out of date.
  entry: memkit index --check
  language: python
  pass_filenames: false
  always_run: true
- id: memkit-drift
  name: memkit drift
  description: Fails on an error in the memory or notes folder.
  entry: memkit drift --quiet
  language: python
  pass_filenames: false
  always_run: true
