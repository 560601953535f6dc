"""Finding a transponder from ranges: estimators, pilots and the survey fit."""
