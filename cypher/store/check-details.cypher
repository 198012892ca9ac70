// The further branches of check-games, for methods that read more than results.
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
