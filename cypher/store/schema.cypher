CREATE CONSTRAINT graphrank_store IF NOT EXISTS FOR (n:GraphrankStore) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT graphrank_pool IF NOT EXISTS FOR (n:GraphrankPool) REQUIRE n.key IS UNIQUE;
CREATE INDEX graphrank_run IF NOT EXISTS FOR (n:GraphrankRun) ON (n.pool_key);
// Includes pool_key, so that it says nothing of other people's Competitor nodes.
CREATE CONSTRAINT graphrank_competitor IF NOT EXISTS
FOR (n:Competitor) REQUIRE (n.pool_key, n.id) IS UNIQUE;
CREATE INDEX graphrank_competitor_key IF NOT EXISTS FOR (n:Competitor) ON (n.key);
CREATE INDEX graphrank_competitor_pool IF NOT EXISTS FOR (n:Competitor) ON (n.pool_key);
CREATE INDEX graphrank_competitor_name IF NOT EXISTS FOR (n:Competitor) ON (n.name);
CREATE INDEX graphrank_competitor_season IF NOT EXISTS
FOR (n:Competitor) ON (n.competition, n.season);
CREATE INDEX graphrank_team_name IF NOT EXISTS FOR (n:Team) ON (n.name);
CREATE INDEX graphrank_team_season IF NOT EXISTS FOR (n:Team) ON (n.competition, n.season);
CREATE INDEX graphrank_wrestler_name IF NOT EXISTS FOR (n:Wrestler) ON (n.name);
CREATE INDEX graphrank_wrestler_season IF NOT EXISTS FOR (n:Wrestler) ON (n.competition, n.season);
CREATE INDEX graphrank_player_name IF NOT EXISTS FOR (n:Player) ON (n.name);
CREATE INDEX graphrank_player_season IF NOT EXISTS FOR (n:Player) ON (n.competition, n.season);
CREATE INDEX graphrank_conference IF NOT EXISTS FOR (n:Conference) ON (n.pool_key);
