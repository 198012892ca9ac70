// Draw the components
// Large ones are drawn outwards from the member with the most wins.
// $limit (integer, default 150): competitors in all
// $competition, $season, $division (pool): one pool; graphrank fills in the latest that fits
// Example: graphrank query draw-components -p season=2024
MATCH (c:Competitor {competition: $competition, season: $season, division: $division})
WHERE c.pool_key IS NOT NULL AND c.component <= 20
WITH c ORDER BY c.wins DESC, c.name
WITH c.component AS component, head(collect(c)) AS leader
CALL (leader) {
  MATCH (leader)-[:BEAT|DREW*0..]-(member)
  WITH DISTINCT member LIMIT $limit
  WHERE member.pool_key = leader.pool_key AND member.component = leader.component
  RETURN collect(member) AS members
}
UNWIND range(0, size(members) - 1) AS place
WITH members[place] AS c ORDER BY place, component LIMIT $limit
WITH collect(c) AS shown
UNWIND shown AS c
RETURN c AS competitor, [(c)-[game:BEAT|DREW]->(them) WHERE them IN shown | game][..50] AS games
