// The library's stale-pools must sum alike, as it compares with what a run has stored.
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
  % 2147483647)
