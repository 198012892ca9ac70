UNWIND $keys AS key
MATCH (run:GraphrankRun {pool_key: key})
RETURN key, run.property AS property, run.method AS method, run.conference AS conference,
  toString(run.before) AS before, run.version AS version, run.checksum AS checksum
ORDER BY property
