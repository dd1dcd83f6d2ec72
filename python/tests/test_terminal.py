import os
import re
import select
import signal
import subprocess
from pathlib import Path

import pytest

pty = pytest.importorskip("pty")


class Terminal:
    def __init__(self, words):
        self.keys, screen = pty.openpty()
        environment = {"PATH": os.environ["PATH"], "TERM": "xterm"}
        self.process = subprocess.Popen(
            words, stdin=screen, stdout=screen, stderr=screen, env=environment
        )
        os.close(screen)

    def until(self, ending):
        seen = b""
        while not re.search(ending, seen):
            assert select.select([self.keys], [], [], 60)[0], seen
            seen += os.read(self.keys, 1 << 16)
        return seen.decode()

    def answer(self, keys, ending=rb"quit\): $"):
        os.write(self.keys, keys.encode())
        return self.until(ending)


@pytest.fixture
def terminal(sim_path):
    terminal = Terminal([sim_path, "play", "--against=greedy", "--seed=1", "--save=a.game"])
    yield terminal
    terminal.process.kill()
    terminal.process.wait()
    os.close(terminal.keys)


def test_a_person_plays_in_colour_and_leaves_with_ctrl_d(terminal):
    assert "\x1b[1;97;44mB\x1b[0m" in terminal.answer("")
    assert "Try again" in terminal.answer("oops\n")
    assert "5-61" in terminal.answer("2\n")
    assert "--resume a.game" in terminal.answer("\x04", rb"a\.game\r\n")
    assert terminal.process.wait(60) == 0


def test_ctrl_c_at_a_question_leaves_the_game_saved(terminal):
    terminal.answer("")
    terminal.answer("2\n")
    terminal.process.send_signal(signal.SIGINT)
    assert "--resume a.game" in terminal.until(rb"a\.game\r\n")
    assert terminal.process.wait(60) == -signal.SIGINT
    assert "0 4 5-61" in Path("a.game").read_text()
