"""What every other part may use: limits, folders, TOML, jobs and allowances."""
