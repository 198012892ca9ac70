// Edits: the games for which the graph and their file differ
// In Browser it shows what the last load, or the last `graphrank query edits`, found.
// $competition, $season, $division (text, optional): only these pools
// If none: The graph agrees with its files.
// Example: graphrank query edits
MATCH (pool:GraphrankPool)
WHERE ($competition IS NULL OR pool.competition = $competition)
  AND ($season IS NULL OR pool.season = $season) AND ($division IS NULL OR pool.division = $division)
MATCH (edit:GraphrankEdit {competition: pool.competition, season: pool.season, division: pool.division})
RETURN edit.competition AS competition, edit.season AS season, edit.division AS division,
  edit.differs AS differs, nullIf(edit.in_graph, '') AS in_graph, edit.in_file AS in_file
ORDER BY competition, season, division, in_file, edit.key
