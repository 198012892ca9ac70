UNWIND range(0, size($pool_key) - 1) AS i
CREATE (n:Conference {
  pool_key: $pool_key[i], name: $conference[i], competition: $competition[i], season: $season[i],
  division: $division[i], teams: $teams[i], score: $score[i], leaders: $leaders[i]
})
RETURN collect(elementId(n)) AS nodes
