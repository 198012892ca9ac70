// The starters, such as quarterbacks or pitchers, by what each adds to a side
// $limit (integer, default 25): rows for each pool
// $competition, $season, $division (text, optional): only these pools
// Example: graphrank query starters -p limit=5
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
MATCH (run:GraphrankRun {pool_key: pool.key, property: 'strength'})
UNWIND range(0, size(coalesce(run.starter_name, [])[..$limit]) - 1) AS i
RETURN pool.competition AS competition, pool.season AS season, pool.division AS division,
  run.starter_rank[i] AS rank, run.starter_name[i] AS name, run.starter_score[i] AS score,
  run.starter_team[i] AS team, run.starter_starts[i] AS starts, run.starter_wins[i] AS wins,
  run.starter_losses[i] AS losses, run.starter_draws[i] AS draws
ORDER BY competition, season, division, rank, name
