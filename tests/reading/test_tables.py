"""Tables recognised by their columns' names. All data here is made up."""

import logging

import polars as pl
import pytest

from graphrank import read
from graphrank.core.errors import InputError
from tests.reading.short import column, of_competitors, results

SCORED = ["Ash>Birch 3-1", "Cedar>Ash 2-0"]
BARE = ["Ash>Birch", "Cedar>Ash"]


@pytest.mark.parametrize(
    "header",
    [
        "home,away,home_score,away_score",
        "HomeTeam,AwayTeam,FTHG,FTAG",
        "Home Team,Visitor,Home Pts,Visitor Pts",
        "team_home,team_away,score_home,score_away",
        "home_team_name,away_team_name,home_team_goal_count,away_team_goal_count",
        "homeTeam,awayTeam,homePoints,awayPoints",
        "HOME_TEAM_ID,VISITOR_TEAM_ID,PTS_home,PTS_away",
        "Home,Away,HG,AG",
        "Home,Away,Score,Score",
        "Home,Road,hpts,apts",
    ],
)
def test_home_and_away_under_their_usual_names(write, header):
    games = read(write(f"{header}\nAsh,Birch,3,1\nAsh,Cedar,0,2\n"))
    assert results(games) == SCORED
    assert column(games, "site") == ["home", "away"]


@pytest.mark.parametrize(
    "header",
    [
        "team1,team2,score1,score2",
        "Player 1,Player 2,Player 1 Score,Player 2 Score",
        "p1,p2,p1_score,p2_score",
        "Team A,Team B,Score A,Score B",
        "team,opponent,team_score,opponent_score",
        "School,Opponent,Pts,Opp Pts",
        "Team,Opponent,GF,GA",
        "Team,Opponent,Tm,Opp",
        "Tm,Opp,R,RA",
    ],
)
def test_sides_without_a_home(write, header):
    games = read(write(f"{header}\nAsh,Birch,3,1\nAsh,Cedar,0,2\n"))
    assert results(games) == SCORED
    assert "site" in games.assumed


@pytest.mark.parametrize(
    ("header", "won", "lost", "drawn"),
    [
        ("team,opponent,result", "W", "L", "D"),
        ("team,opponent,W/L", "Win", "loss", "T"),
        ("home,away,FTR", "H", "A", "D"),
        ("home,away,result", "1", "2", "X"),
        ("home,away,outcome", "Home win", "Away win", "Draw"),
        ("home,away,winner", "HOME_TEAM", "AWAY_TEAM", "DRAW"),
        ("White,Black,Result", "1-0", "0-1", "½-½"),
        ("White,Black,Result", "1-0", "0-1", "1/2-1/2"),
        ("player1,player2,result", "1", "0", "0.5"),
        ("player1,player2,winner", "1", "2", "0"),
        ("team1,team2,winner", "ash", "Cedar", "tie"),
        ("model_a,model_b,winner", "model_a", "model_b", "tie (bothbad)"),
        ("left,right,winner", "left", "right", "tie"),
        ("R_fighter,B_fighter,Winner", "Red", "Blue", "Draw"),
        ("Team A,Team B,Winner", "A", "B", "D"),
        ("home,away,margin", "7", "-3", "0"),
    ],
)
def test_results_in_words(write, header, won, lost, drawn):
    games = read(write(f"{header}\nAsh,Birch,{won}\nAsh,Cedar,{lost}\nBirch,Cedar,{drawn}\n"))
    assert results(games) == [*BARE, "Birch=Cedar"]


@pytest.mark.parametrize(
    ("header", "won", "lost"),
    [
        ("home,away,score", "3-1", "0-2"),
        ("Home Team,Away Team,Result", "3 - 1", "0 - 2"),
        ("Team 1,Team 2,FT", "3\u20131", "0\u20132"),
        ("home,away,result", "3:1 (1:0)", "0:2 (0:0)"),
        ("home,away,score", "3-1 aet", "0-2 OT"),
        ("team,opponent,result", "W 3-1", "L 0-2"),
        ("team,opponent,result", "W3-1", "L 2-0"),
        ("player1,player2,score", "6-4 3-6 7-6(5) 6-0", "4-6 6-7(10)"),
    ],
)
def test_both_scores_in_one_column(write, header, won, lost):
    assert results(read(write(f"{header}\nAsh,Birch,{won}\nAsh,Cedar,{lost}\n"))) == SCORED


def test_sets_are_the_score_beside_ranking_points(write):
    text = "Winner,Loser,WPts,LPts,Wsets,Lsets,Comment\nAl,Bo,480,620,2,1,Completed\n"
    games = read(write(text + "Bo,Cy,620,90,,,Walkover\n"))
    assert (results(games), column(games, "rated")) == (["Al>Bo 2-1", "Bo>Cy"], [True, False])


def test_a_winner_column_settles_level_scores(write):
    text = "home,away,home_score,away_score,winner\nAsh,Birch,1,1,Birch\nAsh,Cedar,2,2,\n"
    assert results(read(write(text))) == ["Birch>Ash 1-1", "Ash=Cedar 2-2"]


def test_not_having_won_may_be_a_draw(write):
    text = "team,opponent,team_score,opp_score,won\nAsh,Birch,1,1,false\n"
    assert results(read(write(text))) == ["Ash=Birch 1-1"]


def test_a_win_without_a_score_is_a_win_and_is_counted(write, caplog):
    caplog.set_level(logging.INFO)
    games = read(write("winner,loser,winner_score,loser_score\nAsh,Birch,3,1\nCedar,Ash,,\n"))
    assert results(games) == ["Ash>Birch 3-1", "Cedar>Ash"]
    assert "3 competitors, 0 draws, 0 unplayed, 0 unrated, 1 without a score" in caplog.text


@pytest.mark.parametrize("scores", [",,", "NA,NA,", "-,-,", "PPD,PPD,", "0,0,Scheduled"])
def test_unplayed_games_are_fixtures(write, scores):
    text = f"home,away,home_score,away_score,status\nAsh,Birch,3,1,Final\nBirch,Cedar,{scores}\n"
    games = read(write(text))
    assert results(games) == ["Ash>Birch 3-1"]
    assert games.fixtures.select("first", "second", "site").rows() == [(1, 2, 1)]


def test_byes_and_open_slots_are_no_games_but_a_team_may_be_called_tba(write):
    header = "home,away,home_score,away_score\nAsh,Birch,3,1\n"
    games = read(write(header + "Cedar,BYE,1,0\nTBD,TBD,,\n"))
    assert (len(games), games.fixtures.height, games.competitors.height) == (1, 0, 2)
    games = read(write(header + "TBA,Ash,2,0\nBirch,TBA,,\n"))
    assert (len(games), games.fixtures.height) == (2, 1)


@pytest.mark.parametrize(
    ("header", "cells", "sites"),
    [
        ("home,away,result,neutral", ("TRUE", "FALSE"), ["neutral", "home"]),
        ("home,away,result,neutral", ("Y", "N"), ["neutral", "home"]),
        ("home,away,result,neutral", ("N", ""), ["neutral", "home"]),
        ("home,away,result,location", ("Neutral", "Home"), ["neutral", "home"]),
        ("home,away,result,location", ("Elm Park", "Oak Road"), ["home", "home"]),
        ("team1,team2,result,neutral", ("1", "0"), ["neutral", "home"]),
        ("team,opponent,result,H/A", ("A", "H"), ["away", "home"]),
        ("team,opponent,result,venue", ("Away", "Neutral"), ["away", "neutral"]),
        ("team,opponent,result,home", ("0", "1"), ["away", "home"]),
        ("winner,loser,result,home_team", ("Birch", "Ash"), ["away", "home"]),
    ],
)
def test_sites(write, header, cells, sites):
    games = read(write(f"{header}\nAsh,Birch,W,{cells[0]}\nAsh,Cedar,W,{cells[1]}\n"))
    assert column(games, "site") == sites


def test_the_site_in_an_opponents_name(write):
    games = read(write("team,opponent,result\nAsh,at Birch,W\nAsh,vs. Cedar,L\n"))
    assert (results(games), column(games, "site")) == (BARE, ["away", "away"])


def test_a_sides_own_division_does_not_split_the_pool(write):
    text = "id,home_team,home_division,home_points,away_team,away_division,away_points\n"
    games = read(write(text + "400001,Ash,fbs,3,Birch,fcs,1\n400002,Ash,fbs,0,Cedar,fbs,2\n"))
    assert set(games.competitors["division"]) == {""}
    assert column(games, "game_id") == ["400001", "400002"]


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("Home,Draw,Away", "1.5,3.2,6", "2.1,3,3.3"),
        ("division,conference", "TRUE,1", "FALSE,0"),
        ("comment", "injury to the keeper", "postponed once"),
        ("status", "F", "Final"),
        ("id,name,played", "1,Opener,12", "2,Derby,13"),
        ("league", "North", "Cup"),
    ],
)
def test_columns_that_only_look_like_roles(write, header, first, second):
    text = f"{header},team1,team2,score1,score2\n{first},Ash,Birch,3,1\n{second},Ash,Cedar,0,2\n"
    games = read(write(text))
    assert results(games) == SCORED
    assert set(games.to_frame().select("division", "rated", "result").rows()) == {("", True, None)}
    assert not games.competitors["conference"].count()


def test_men_and_women_are_ranked_apart(write):
    games = read(write("gender,division,winner,loser\nM,I,Ash,Birch\nW,I,Birch,Ash\n"))
    assert column(games, "division") == ["M I", "W I"]


def test_weight_is_importance_or_a_weight_class(write):
    games = read(write("winner,loser,weight\nAsh,Birch,2\nCedar,Ash,0.5\n"))
    assert column(games, "weight") == [2, 0.5]
    games = read(write("winner,loser,weight\nAsh,Birch,125\nCedar,Elm,HWT\n"))
    assert (column(games, "division"), column(games, "weight")) == (["125", "HWT"], [1, 1])
    assert set(games.competitors["kind"]) == {"Wrestler"}


def test_a_wrestlers_team_is_a_school_and_forfeits_are_not_rated(write):
    text = "Weight Class,Winner Team,Winner,Loser Team,Loser,Result,Score\n"
    text += "125,Ash,Al,Birch,Bo,Fall,4:25\n125,Ash,Al,Cedar,Cy,M. For.,\n"
    games = read(write(text + "125,Birch,Bo,Cedar,Cy,Major Decision,12-3\n"))
    assert results(games) == ["Al>Bo", "Al>Cy", "Bo>Cy 12-3"]
    assert column(games, "result") == ["FALL", "FOR", "MD"]
    assert column(games, "rated") == [True, False, True]
    assert of_competitors(games, "school") == {"Al": "Ash", "Bo": "Birch", "Cy": "Cedar"}


def test_batting_lines_follow_the_winner(write):
    sides = [f"{side}_{n}" for side in ("home", "away") for n in ("R", "AB", "H", "2B", "3B", "HR")]
    text = f"home,away,{','.join(sides)}\nAsh,Birch,1,30,5,1,0,0,4,35,9,2,1,1\n"
    game = read(write(text)).to_frame().row(0, named=True)
    figures = ("winner", "winner_ab", "winner_tb", "loser_tb", "margin")
    assert [game[name] for name in figures] == ["Birch", 35, 16, 6, 3]


def test_map_names_columns_by_name_or_number(write):
    path = write("Us,Them,For,Against\nAsh,Birch,3,1\nAsh,Cedar,0,2\n")
    with pytest.raises(InputError, match=r"cannot tell which columns.*'Us', 'Them'.*columns="):
        read(path)
    roles = ("home", "away", "home_score", "away_score")
    for names in (("us", "Them", "For", "Against"), "1234"):
        assert results(read(path, columns=dict(zip(roles, names, strict=True)))) == SCORED
    headless = write("Ash,Birch,3,1\nAsh,Cedar,0,2\n")
    assert results(read(headless, columns=dict(zip(roles, "1234", strict=True)))) == SCORED


def test_scores_follow_sides_that_map_swaps(write, run):
    path = write("Home,hpts,Away,apts\nBirch,1,Ash,3\nCedar,2,Ash,0\n")
    games = read(path, columns={"home": "Away", "away": "Home"})
    assert (results(games), column(games, "site")) == (SCORED, ["home", "away"])


def test_map_can_leave_a_column_out(write):
    path = write("winner,loser,division\nAsh,Birch,East\nCedar,Ash,West\n")
    assert set(read(path, columns={"division": ""}).competitors["division"]) == {""}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("home,away,x,y,z\nAsh,Birch,3,1,4\n", {}, "no column says for sure who won"),
        ("home,away,result\nAsh,Birch,7\n", {}, "'7' does not say whether Ash or Birch won"),
        ("team1,team2,winner\nAsh,Birch,0\nAsh,Elm,1\n", {}, "could count the sides from 0"),
        ("us,them\nA,B\nB,C\n", {}, "cannot tell which columns"),
        ("us,them,x,y\nRed,Blue,3,1\nRed,Green,2,1\n", {}, "cannot tell which columns"),
        ("home,away,score\nAsh,Birch,2024-03-01 00:00:00\n", {}, "does not say whether"),
        ("team,W,L\nAsh,3,1\n", {}, "cannot tell which columns.*looks like standings"),
        ("Pl,Verein,Tore,Pkt\n1,Ash,9:3,6\n2,Elm,3:9,0\n", {}, "looks like standings"),
        ("date,foe,x,y\n2025-03-01,Ash,3,1\n2025-03-08,Elm,0,2\n", {}, r"who won\. Its columns"),
        ("a,b\nAsh,Birch\n", {"columns": {"winer": "a"}}, "Did you mean 'winner'"),
        ("one,two\nAsh,Birch\n", {"columns": {"winner": "onw"}}, "no column 'onw'"),
        ("winner,loser\nAsh,Birch\n", {"layout": "kagle"}, "Did you mean 'kaggle'"),
        ("winner,loser\nAsh,Birch\n", {"layout": "kaggle"}, "cannot be read as Kaggle's"),
        ("winner,loser\n", {}, "no games"),
        ("", {}, "is empty"),
    ],
)
def test_what_is_unclear_is_refused_with_a_remedy(write, text, options, message):
    with pytest.raises(InputError, match=message):
        read(write(text), **options)


def test_the_competition_is_named_for_the_files(write):
    text = "winner,loser\nAsh,Birch\n"

    def competition(*names, **options):
        return read([write(text, name) for name in names], **options).competitors["competition"][0]

    assert competition("cup.csv") == "cup"
    assert competition("cup_2019.csv", "cup_2020.csv") == "cup"
    assert competition("north/a.csv", "north/b.csv") == "north"
    assert competition("cup.csv", competition="Shield") == "Shield"
    frame = pl.DataFrame({"winner": ["Ash"], "loser": ["Birch"], "season": [2020]})
    pool = read(frame, season=1999, division="A").competitors.row(0)[:3]
    assert pool == ("games", "2020", "A")
