- id: symhist-check
  name: symhist check
  description: Applies .symhist.toml to the staged files. It builds symhist, which requires a C compiler.
  entry: symhist --no-pager check
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
- id: symhist-check-installed
  name: symhist check
  description: Applies .symhist.toml to the staged files, using the symhist binary on PATH.
  entry: symhist --no-pager check
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
