MATCH (source:GraphrankSource) WHERE source.folder IN $folders AND NOT source.name IN $names
RETURN DISTINCT source.competition AS competition ORDER BY competition
