WITH {@typed} AS typed
// The rest finds those values in the graph, answers, and says in `note` what is amiss.
CALL (typed) {
  MATCH (pool:GraphrankPool)
  WHERE all(part IN ['competition', 'season', 'division']
    WHERE typed[part] IS NULL OR toLower(pool[part]) = toLower(trim(toString(typed[part]))))
  RETURN collect(pool) AS asked
}
CALL (typed, asked) {
  UNWIND @kinds AS parameter
  WITH parameter[0] AS key, parameter[1] AS kind, toString(typed[parameter[0]]) AS text
  WITH key, kind, text, COLLECT {
    UNWIND CASE WHEN text IS NULL OR kind = 'integer' THEN []
      WHEN kind IN ['text', 'pool'] THEN COLLECT { MATCH (pool:GraphrankPool) RETURN pool[key] }
      WHEN kind = 'method' THEN COLLECT {
        UNWIND asked AS pool MATCH (run:GraphrankRun {pool_key: pool.key}) RETURN run.property
      }
      ELSE COLLECT {
        UNWIND asked AS pool MATCH (c:Competitor {pool_key: pool.key})
        UNWIND CASE kind WHEN 'conference' THEN [c.conference] ELSE [c.name, c.id] END AS one
        RETURN one
      } END AS spelling
    WITH DISTINCT spelling WHERE spelling IS :: STRING NOT NULL
    WITH spelling, [one IN [spelling, text] |
      replace(replace(replace(toLower(normalize(one, NFKC)), ' ', ''), '-', '_'), '’', '\'')] AS plain
    WITH spelling, plain[0] = plain[1] AS fits, plain[0] CONTAINS plain[1] AS holds,
      size([at IN range(0, size(plain[1]) - 3) WHERE plain[0] CONTAINS substring(plain[1], at, 3)]) AS likeness
    WHERE holds OR likeness > 0
    RETURN {spelling: spelling, fits: fits}
    ORDER BY fits DESC, spelling = text DESC, spelling = toLower(spelling), holds DESC,
      likeness DESC, size(spelling), spelling LIMIT 1
  }[0] AS nearest
  RETURN collect([CASE WHEN nearest.fits THEN nearest.spelling ELSE typed[key] END]) AS found,
    head(collect(CASE WHEN text IS NOT NULL AND kind <> 'integer' AND NOT coalesce(nearest.fits, false)
      AND (kind IN ['text', 'pool'] OR asked <> []) THEN
      'No ' + CASE WHEN kind IN ['text', 'pool'] THEN key ELSE kind END + ' is stored as \'' + text + '\'.'
      + coalesce(' Did you mean \'' + nearest.spelling + '\'?', '') END)) AS unknown
}
WITH {@given} AS given, asked,
  coalesce(unknown, CASE WHEN asked = [] THEN 'No stored pool fits these values.' END) AS unknown
WITH given, unknown, [pool IN asked WHERE all(who IN [given.name, given.first, given.second]
  WHERE who IS NULL OR EXISTS { (c:Competitor {pool_key: pool.key}) WHERE who IN [c.name, c.id] })] AS asked
WITH given, unknown, asked, COLLECT {
  UNWIND asked AS pool
  MATCH (c:Competitor {pool_key: pool.key}) WHERE c.name IN [given.name, given.first, given.second]
  WITH c.competition AS competition, c.name AS name, c.id AS id, max(c.school) AS school ORDER BY id
  WITH competition, name, collect(id + coalesce(' (' + school + ')', '')) AS ids WHERE size(ids) > 1
  RETURN 'Several competitors are named \'' + name + '\'. To see only one, give its id: '
    + reduce(all = ids[0], id IN ids[1..] | all + ', ' + id) + '.'
}@stale AS doubts
OPTIONAL CALL (given) {
@body
}
RETURN coalesce(unknown, nullIf(trim(reduce(all = '', doubt IN doubts | all + doubt + ' ')
    + CASE WHEN coalesce(@columns) IS NULL THEN @none ELSE '' END), '')) AS note,
  @columns
