// Stale pools: whose stored scores no longer match their games
// Each run keeps a checksum of the games it read, so edits made in Cypher show here too.
// If none: Every pool is fresh.
// Example: graphrank query stale-pools
MATCH (pool:GraphrankPool)
CALL (pool) {
  MATCH (a:Competitor {pool_key: pool.key})-[r:BEAT|DREW]->(b)
  WITH a, b, r,
    r {.rated, .weight, .date, .site, .winner_score, .loser_score, .score, .margin, .result, .sequence} AS game
  // A comparison with a value of the wrong type is null.
  WITH a, b, r, game, CASE
    WHEN a = b THEN 'ends'
    WHEN NOT game.rated IS :: BOOLEAN THEN 'rated'
    WHEN NOT coalesce(0 <= coalesce(game.weight, 0) < 1e12, false) THEN 'weight'
    WHEN NOT coalesce(-1e12 < coalesce(game.winner_score, 0) < 1e12, false) THEN 'winner_score'
    WHEN NOT coalesce(-1e12 < coalesce(game.loser_score, 0) < 1e12, false) THEN 'loser_score'
    WHEN NOT coalesce(-1e12 < coalesce(game.score, 0) < 1e12, false) THEN 'score'
    WHEN game.winner_score < game.loser_score THEN 'lead'
    WHEN NOT coalesce(0 <= coalesce(game.winner_score - game.loser_score, game.margin, 0) < 1e12, false) THEN 'margin'
    WHEN NOT coalesce(-1e12 < coalesce(game.sequence, 0) < 1e12, false) THEN 'sequence'
    WHEN NOT coalesce(game.site, 'neutral') IN ['home', 'away', 'neutral'] THEN 'site'
    WHEN NOT game.result IS :: STRING THEN 'result'
    WHEN CASE WHEN game.date IS :: DATE | LOCAL DATETIME | ZONED DATETIME THEN false
      WHEN toStringOrNull(game.date) =~ '[0-9]{4}-(0[1-9]|1[0-2])-[0-9]{2}' THEN game.date
        <> toString(date(left(game.date, 7)) + duration({days: toInteger(right(game.date, 2)) - 1}))
      ELSE true END THEN 'date'
    ELSE head([name IN pool.figures WHERE NOT (r[name] IS :: INTEGER | FLOAT OR name =~ '.*starter|condition')])
  END AS fault
  WITH a, b, r, fault, CASE WHEN fault IS NULL THEN game ELSE {weight: 0} END AS game
  // The sums need a number for each node, and only the deprecated id() gives one.
  RETURN count(fault) AS faults,
    sum((id(a) * id(a) + 1000003) % 2147483647 * (id(b) + 7919) % 2147483647
      * (CASE WHEN game.rated = false THEN 1 ELSE toInteger(coalesce(game.weight, 1) * 999983) % 2147483647 + 2 END
        + CASE WHEN r:DREW THEN 1234567891 ELSE 0 END) % 2147483647) AS results,
    sum((id(a) * 40503 + id(b) + 1) % 2147483647
      * (coalesce(duration.inDays(date('1970-01-01'), date(game.date)).days, 0) + 1000003) % 2147483647
      * ((toInteger(coalesce(game.winner_score, game.score, -1) * 1000003
            + coalesce(game.loser_score, -1) * 10007
            + coalesce(game.winner_score - game.loser_score, game.margin, -1) * 1009
            + coalesce(game.sequence, -1) * 101
            + reduce(sum = 0, name IN pool.figures | (sum * 31 + coalesce(toFloatOrNull(r[name]), size(toStringOrNull(r[name])), -1)) % 9999991))
          + CASE game.site WHEN 'home' THEN 19 WHEN 'away' THEN 37 ELSE 0 END
          + CASE game.result WHEN 'DEC' THEN 211 WHEN 'MD' THEN 223 WHEN 'TF' THEN 227
              WHEN 'FALL' THEN 229 ELSE size(coalesce(game.result, '')) END) % 2147483647)
      % 2147483647) AS details
}
WITH pool.competition AS competition, pool.season_number AS number,
  collect({node: pool, faults: faults, results: results, details: details}) AS pools,
  sum(pool.version) AS version, sum(results + details) AS checksum
WITH competition, collect({number: number, pools: pools, version: version, checksum: checksum}) AS seasons
UNWIND seasons AS season
UNWIND season.pools AS checked
WITH seasons, season, checked, checked.node AS pool
OPTIONAL MATCH (run:GraphrankRun {pool_key: pool.key})
WITH pool, checked, run, CASE
  WHEN run.history > 0 THEN reduce(
    total = [0, 0], s IN [s IN seasons WHERE 0 <= season.number - s.number <= run.history] |
    [total[0] + s.version, total[1] + s.checksum])
  WHEN run.results_only THEN [pool.version, checked.results]
  ELSE [pool.version, checked.results + checked.details]
END AS now
WITH pool, run, CASE
  WHEN pool.unfinished IS NOT NULL THEN 'a load or drop is under way, or did not finish'
  WHEN checked.faults > 0 THEN 'a game is damaged'
  WHEN run IS NULL THEN 'never ranked'
  WHEN now[0] <> run.version THEN 'loaded since'
  WHEN now[1] <> run.checksum THEN 'edited since'
  WHEN run.history > 0 AND run.method_version IS NULL THEN 'the method has changed'
END AS reason
WHERE reason IS NOT NULL
RETURN pool.competition AS competition, pool.season AS season, pool.division AS division,
  run.property AS property, reason
ORDER BY competition, season, division, property
