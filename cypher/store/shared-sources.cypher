MATCH (source:GraphrankSource) WHERE source.competitions IS NOT NULL
RETURN source.competition AS competition, source.number AS number, source.name AS name,
  source.folder AS folder, source.competitions AS competitions
ORDER BY competition, number
