CALL () {
  MATCH (gone:GraphrankSource {competition: $competition})
  WHERE NOT gone.number IN [source IN $sources | source.number]
  DETACH DELETE gone
}
UNWIND $sources AS source
MERGE (node:GraphrankSource {competition: $competition, number: source.number})
SET node.name = source.name, node.folder = source.folder, node.competitions = source.competitions
