UNWIND $runs AS record
MERGE (run:GraphrankRun {pool_key: record.pool_key, property: record.property})
SET run = record, run.at = datetime(), run.before = date(record.before)
