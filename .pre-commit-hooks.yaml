# Neither takes file names: copies and references are judged against the whole repository, in one run.
- id: slopscan
  name: slopscan
  description: Fails on the slop that the commit introduces.
  entry: slopscan --pre-commit --gate
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
- id: slopscan-all
  name: slopscan (all files)
  description: Fails on any slop that is not in the baseline.
  entry: slopscan --all --gate
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
