 + COLLECT {
  CALL (asked) {
@check
  }
  WITH competition, season, division, reason WHERE property IN [given.method, given.other]
    AND [competition, season, division] IN [pool IN asked | [pool.competition, pool.season, pool.division]]
  RETURN 'The scores of ' + trim(competition + ' ' + season + ' ' + division) + ' are stale ('
    + reason + '). `graphrank recompute` brings them up to date.' LIMIT 1
}
