# The programs that thetahat is timed against. docs/performance.md has the commands.
name: thetahat-peers
channels: [conda-forge]
dependencies:
  - python
  - arch-py
  - glum
  - hmmlearn
  - jax
  - pandas<3
  - polars
  - scipy
  - statsmodels
  - r-data.table
  - r-desolve
  - r-fixest
  - r-lme4
  - r-mass
  - r-mmrm
  - r-nlme
  - r-nlmixr2est
  - r-rcppeigen
  - r-rxode2
  - r-survival
  - r-tmb
