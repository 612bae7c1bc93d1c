packages:
  - packages/*
  - apps/*
  - evals
engineStrict: true
ignoredBuiltDependencies:
  - esbuild
