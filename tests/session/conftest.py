import pytest

from tests.agent import Agent
from tests.samples import parser


@pytest.fixture
def agent(repo):
    return Agent(repo.commit({"money.py": parser(), "notes.txt": "one\ntwo\nthree\nfour\nfive\n"}))
