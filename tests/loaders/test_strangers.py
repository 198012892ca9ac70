"""What is not a layout's own is left alone, and damage gives games or one of our own errors."""

import contextlib
import os
import random

import pytest
import xlsxwriter

from graphrank import read
from graphrank.core.errors import GraphrankError, InputError
from tests.reading.short import results
from tests.reading.test_fuzz import damaged

STRANGERS = [
    "Pos,Team,P,W,D,L,Pts\n1,Ash,2,2,0,0,6\n2,Birch,2,1,0,1,3\n3,Cedar,2,0,0,2,0\n",
    "date,team,rank\n2025-03-01,Ash,1\n2025-03-01,Birch,2\n2025-03-01,Cedar,3\n",
    "rank,name,score\n1,Ash,0.8\n2,Birch,0.5\n3,Cedar,0.1\n",
    "game_id,player,team,position,pts\n1,Al,Ash,G,20\n1,Bo,Ash,F,8\n1,Cy,Oak,C,11\n",
    "name,position,height\nAl,1,180\nBo,2,190\nCy,3,170\n",
    "country,gold,silver,bronze\nAsh,3,1,0\nBirch,1,1,2\nCedar,0,0,1\n",
    "opponent,played,for,against\nAsh,4,9,2\nBirch,3,1,7\n",
    ",Ash,Birch,Cedar\nAsh,0,12,30\nBirch,12,0,7\nCedar,30,7,0\n",
    ",Ash,Birch,Cedar\nAsh,50,2,3\nBirch,1,40,7\nCedar,0,4,60\n",
    "team,home,away,total\nAsh,3-1,2-2,5-3\nBirch,0-4,1-3,1-7\nCedar,2-2,4-0,6-2\n",
    "title,plays\nAsh - Autumn,3\nBirch - Spring,9\n",
    "Meet at the hall\nOpen 9-5 daily\nBring a bat\nTea - free\nNo dogs\n",
    "Ash\nBirch\nCedar\n",
]
SHAPES = [
    '[Date "2025.03.01"]\n[White "Al"]\n[Black "Bo"]\n[Result "1-0"]\n\n1. e4 {a} 1-0\n',
    '{"name": "L 2024/25", "rounds": [{"name": "Final", "matches": [{"date": "2024-08-16", '
    '"team1": {"name": "Ash"}, "team2": "Oak", "score": {"ft": [1, 1], "et": [2, 1]}}]}]}',
    "SEASON_ID,TEAM_ID,TEAM_NAME,GAME_ID,GAME_DATE,MATCHUP,WL,PTS,PLUS_MINUS,FGA\n"
    "22024,1,Ash,22400001,2024-10-22,ASH vs. OAK,W,112,8,80\n"
    "22024,2,Oak,22400001,2024-10-22,OAK @ ASH,L,104,-8,85\n",
    "home,home goals,home behinds,away,away goals,away behinds\nAsh,10,15,Oak,11,2\n",
    "1 March 2025\nAsh 3-1 (1-0) Oak\n2025-03-08 Oak def. Elm 3-2\nFinal: Elm at Ash 0-1\n"
    "Ash v Oak\n",
    "Ash 3, Oak 1\nOak 2, Elm 2\n",
    "date,match,result,home score,away score\n2025-03-01,Ash @ Oak,W,1,2\n"
    "2025-03-02,Elm @ Fir,L,3,0\n",
    "date,,opponent,tm,opp\n2025-03-01,@,Oak,3,1\n2025-03-08,,Elm,0,2\n",
    "Home \\ Away,ASH,ELM,OAK\nAsh,-,3-1,0-0\nElm,2-1,-,\nOak,0-4,1-0,-\n",
    "No,Name,1,2,3\n1,Al,*,1,½\n2,Bo,0,*,+\n3,Cy,½,-,*\n",
    ",Ash,Elm,Oak\nAsh,0,2,0\nElm,1,0,3\nOak,0,0,0\n",
    "date,race,driver,place,gender\n2025-03-01,Hill,Ash,1,F\n,,Elm,T2,F\n,,Oak,T2,F\n,,Fir,DNF,F\n",
    "game,player,score\n1,Ash,10\n1,Elm,7\n2,Ash,1\n2,Oak,1\n",
    "runner,time\nAsh,9:59.5\nElm,1:00:00\nOak,DNS\n",
    "date,1st,2nd,3rd\n2025-03-01,Ash,Elm,Oak\n2025-03-02,Oak,Ash,\n",
    "p1,place1,p2,place2,p3,place3\nAsh,2,Elm,1,Oak,3\n",
]
TRIES = int(os.environ.get("GRAPHRANK_FUZZ", "80")) // len(SHAPES)


@pytest.mark.parametrize("text", STRANGERS)
def test_files_that_hold_no_games_are_refused(write, text):
    with pytest.raises(InputError, match=r"cannot tell|no column says"):
        read(write(text), skip_bad_rows=True)


@pytest.mark.parametrize("sample", range(len(SHAPES)))
def test_damaged_shapes(write, sample):
    assert len(read(write(SHAPES[sample]))) > 0
    chance = random.Random(sample)
    for _ in range(TRIES):
        with contextlib.suppress(GraphrankError):
            games = read(write(damaged(SHAPES[sample], chance)), skip_bad_rows=True)
            assert (games.table["winner"] != games.table["loser"]).all()
            assert games.competitors.select("id", "name").null_count().row(0) == (0, 0)


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, text in sheets.items():
            page = book.add_worksheet(name)
            for at, row in enumerate(text.split()):
                page.write_row(at, 0, row.split(","))
    return path


def test_a_grid_beside_a_list_of_games_adds_nothing(tmp_path):
    grid = ",Ash,Elm,Oak Ash,,3-1,1-0 Elm,,,2-2 Oak,,,"
    assert len(read(workbook(tmp_path / "a.xlsx", Grid=grid))) == 3
    games = "home,away,score Ash,Elm,3-1"
    assert len(read(workbook(tmp_path / "b.xlsx", Grid=grid, Games=games))) == 1


def test_each_sheet_may_be_a_teams_log(tmp_path):
    logs = {
        "Ash": "date,opponent,result 2025-03-01,Elm,W",
        "Elm": "date,opponent,result 2025-03-01,Ash,L",
    }
    assert results(read(workbook(tmp_path / "league.xlsx", **logs))) == ["Ash>Elm"]
