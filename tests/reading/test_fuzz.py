"""Damaged files give games or one of our own errors, and nothing else.

GRAPHRANK_FUZZ=20000 tries that many instead of a quick few.
"""

import contextlib
import os
import random

import pytest

from graphrank import read
from graphrank.core.errors import GraphrankError

RETROSHEET = '"19610410","0","Mon","ASH","AL",1,"OAK","AL",1,4,3,54,"D","",""' + ",3" * 50 + "\n"
RESULTS = [
    "date,season,home,away,home_score,away_score,neutral,weight,game_id\n"
    '14/01/2024,2024,Ash,"Birch, Upper",3,1,no,1.5,a\n15/01/2024 7:30 PM,2024,Oak,Ash,,,yes,1,b\n',
    "Team;Opponent;Result;H/A;Date\nAsh;at Oak;W 3-1;A;Jan 5 2024\nOak;Ash;L 1-3;H;Jan 5 2024\n",
    "player1,player2,winner,score,margin\nAl,Bo,Al,6-4 7-6(5),2\nBo,Cy,draw,½-½,0\n",
    '[{"white": {"name": "Al"}, "black": {"name": "Bo"}, "result": "1-0", "date": 1710444600}]',
    "Season,DayNum,WTeamID,WScore,LTeamID,LScore,WLoc\n2021,10,1101,70,1102,65,A\n",
    "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR\nX1,09/08/19,Ash,Oak,1,0,H\n",
    "Rk,Date,Day,Winner,Pts,,Loser,Pts\n1,Aug 23 2001,Thu,(4) Ash,45,@,Oak,24\n",
    "tourney_id,tourney_date,match_num,winner_name,loser_name,score,round\n"
    "2024-1,20240101,1,Al,Bo,6-4 3-6 [10-8],F\n2024-1,20240101,2,Al,Cy,6-4 RET,SF\n",
    "Season,Date,Weight Class,Result,Result Type,Score,Opponent,Opponent ID,Opponent School,"
    "Wrestler,Wrestler ID\n2025,03/08,125,L,DEC,4 - 2,Bo,2,Oak,Al,1\n"
    "2025,03/08,125,W,FALL,4:02,Cy,3,Elm,Al,1\n",
    "125\nFinal - Al (Ash) 2-0 won by tech fall over Bo (Oak) 7-2 (TF-1.5 4:25 (19-4))\n",
    "2024-08-24 @Ash    35  Oak    14 O1\n2024-08-31  Oak     0 @Ash     0 Sch\nGames: 2\n",
    "735916,20141114,   2,  1,  71,   1, -1,  54\n",
    "2010,Ash,1,Oak,2,03/06/2010,8,3,Home,,-,200\n2010,Oak,2,Ash,1,03/06/2010,3,8,Away,,-,200\n",
    RETROSHEET,
    "date,home,away,score,host,home_odds,away_odds,tournament,age group\n"
    "mar. 7 oct. 2025,Ash,Oak,(4) 1-1 (3) aet,Ash,5/2,-110,Men's Cup,U12\n"
    "4 nov. 2025,Oak,#2 Elm,HT 0-1 FT 2-1,Ash,1.5,+120,Women's Cup,U14\n",
    "w_player1,w_player2,l_player1,l_player2,score\nAl,Bo,Cy,Di,6-4 3-6 [10-7]\nDi,Al,Bo,Cy,w/o\n",
    "player1,player2,result,count,game_id\nAl & Bo,Cy & Di,0.8,2,a\nBo & Al,Cy & Ed,0.25,1,b\n",
    'home,away,home_score,away_score,winner\nAsh,Oak,"1,020",985,Ash\nOak,Elm,0,0,\n',
    "record,competition,season,division,winner,loser,winner_id,loser_id,winner_kind,drawn,site,"
    "date,system,rank,winner_score,loser_score\ngame,c,,,Ash,Oak,1,2,Team,false,home,2024-01-01\n"
    "rank,c,,,Ash,,1,,Team,,,2024-01-01,poll,1\n",
]
SIDE_TABLES = [
    ("aliases", "alias,name\nOak,Elm\nElm,Fir\n"),
    ("roster", "season,team,id,conference,division\n2024,Ash,1,North,I\n2024,Oak,2,South,II\n"),
    ("rankings", "date,poll,team,rank\n2024-01-20,AP,Ash,1\n2024-01-20,AP,Oak,T2\n"),
    ("rankings", "Season,RankingDayNum,TeamID,ABC,XYZ\n2024,35,ash,1,2\n"),
]
SPLINTERS = [*'",;\t\n\r -/:.()@{}[]0\0\u0663\u00b2\u00bd\ufeff', "99999999999999999999", "1e999"]
SPLINTERS += ["NA", "-1", "0000", "Ash", "bye", "\n\n", ",,,,", "$1", "date", "winner"]
TRIES = int(os.environ.get("GRAPHRANK_FUZZ", "115")) // (len(RESULTS) + len(SIDE_TABLES))


def damaged(text, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice([0, 0, 1, 1, 4, 30])
        copied = text[chance.randrange(len(text) + 1) :][: chance.choice([3, 40])]
        text = text[:start] + chance.choice(["", copied, *chance.sample(SPLINTERS, 4)]) + text[end:]
    return text.encode(chance.choice(["utf-8"] * 8 + ["utf-16", "cp1252"]), "replace")


@pytest.mark.parametrize("sample", range(len(RESULTS)))
def test_damaged_results(write, sample):
    write("1, Ash\n2, Oak\n", "teams.txt")
    assert len(read(write(RESULTS[sample]))) > 0
    chance = random.Random(sample)
    for _ in range(TRIES):
        with contextlib.suppress(GraphrankError):
            games = read(write(damaged(RESULTS[sample], chance)), skip_bad_rows=True)
            assert (games.table["winner"] != games.table["loser"]).all()
            assert not (games.table["margin"] < 0).any()
            assert games.competitors.select("id", "name").null_count().row(0) == (0, 0)


@pytest.mark.parametrize(("option", "text"), SIDE_TABLES)
def test_damaged_side_tables(write, option, text):
    path = write("date,season,winner,loser\n2024-01-14,2024,Ash,Oak\n2023-01-14,2023,Ash,Oak\n")
    assert len(read(path, **{option: write(text, "side.csv")})) == 2
    chance = random.Random(text)
    for _ in range(TRIES):
        with contextlib.suppress(GraphrankError):
            assert len(read(path, **{option: write(damaged(text, chance), "side.csv")})) == 2
