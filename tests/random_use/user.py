"""A user who runs any command, wherever it works, and answers whatever dialog comes up."""

from tests.random_use.texts import ANY_NUMBERS, text_for
from tui_regress.base.paste import PASTE
from tui_regress.commands.scopes import Mode, active_scopes
from tui_regress.commands.table import COMMANDS
from tui_regress.state.dialogs import Menu, Prompt, Search
from tui_regress.views.layout import focus_order
from tui_regress.views.pages import PAGES

EVERY_KEY = [key for command in COMMANDS for binding in command.bindings for key in binding.keys]
EDITING_KEYS = ["left", "right", "home", "end", "backspace", "delete", "ctrl+k", "ctrl+w", "tab", "space", "(", "x"]
LIST_KEYS = ["up", "down", "down", "pageup", "pagedown", "home", "end", "backspace", "e"]
KEYS_INTO_MODE = {Mode.GRABBING: "1 space", Mode.PANNING: "1 P"}
# To the dialogs that one command seldom reaches. Each gap is for a number of presses.
ROUTES = [
    "6 down*{} right*{} =",
    "6 down*{} right*{} =",
    "7 down*{} t",
    "7 down*{} space",
    "3 shift+tab down*{} enter",
    "2 tab down*{} =",
    "e end enter",
    "e end up enter",
    "s enter s",
    "O enter",
]
MOST_DIALOG_STEPS = 8


def commands_of(keys):
    """All those that have one of these keys, in any scope."""
    return [command for command in COMMANDS if command.bindings[0].key in keys.split()]


class RandomUser:
    """`look` is called with the player after each step in a dialog, and after each command. `numbers` may be typed."""

    def __init__(self, player, chance, look=lambda player: None, numbers=ANY_NUMBERS):
        self.player = player
        self.chance = chance
        self.look = look
        self.numbers = numbers

    def run(self, command):
        self._go_where_it_works(command)
        key = self.chance.choice(self.chance.choice(command.bindings).keys)
        for _ in range(self.chance.choice([1, 1, 1, 2, 6])):
            if not self.player.state.dialog:
                self.player.key(key, gap=self.chance.choice([0.03, 0.4, 1.0]))
        self.answer_dialogs()

    def follow_a_route(self):
        counts = [self.chance.randrange(9) for _ in range(2)]
        self.player.press(f"escape {self.chance.choice(ROUTES).format(*counts)}")
        self.answer_dialogs()

    def press_any_key(self):
        self.player.key(self.chance.choice(EVERY_KEY))
        self.answer_dialogs()

    def answer_dialogs(self):
        for _ in range(MOST_DIALOG_STEPS):
            self.look(self.player)
            dialog = self.player.state.dialog
            if dialog is None:
                return
            if self.chance.random() < 0.07:
                self.player.key("escape")
            elif isinstance(dialog, Prompt):
                self._answer_prompt(dialog)
            elif isinstance(dialog, Menu):
                self._choose_in_menu(dialog)
            elif isinstance(dialog, Search):
                self._search(dialog)
            else:
                self.player.key(self.chance.choice([*LIST_KEYS, "enter", "enter", "enter", "q"]))
        self.player.key("escape")

    def _go_where_it_works(self, command):
        player = self.player
        if not set(command.scopes).isdisjoint(active_scopes(player.state)):
            return
        scope = self.chance.choice(command.scopes)
        player.press(f"escape {KEYS_INTO_MODE.get(scope, '')}")
        for number, page in enumerate(PAGES, start=1):
            panes = [pane.kind for pane in page.focus_order(player.state)]
            if page is scope or scope in panes:
                player.key(str(number))
                self._tab_to(scope)
                return

    def _tab_to(self, scope):
        for _ in focus_order(self.player.state):
            if scope not in active_scopes(self.player.state):
                self.player.key("tab")

    def _answer_prompt(self, prompt):
        player = self.player
        if not prompt.offer and self.chance.random() < 0.9:
            text = text_for(prompt, player.state, self.chance, self.numbers)
            player.press("end ctrl+u").key(PASTE + text)
        if self.chance.random() < 0.15:
            player.press(" ".join(self.chance.choices(EDITING_KEYS, k=3)))
        self.look(player)
        player.key("enter")

    def _choose_in_menu(self, menu):
        player = self.player
        if self.chance.random() < 0.15:
            player.key(self.chance.choice(LIST_KEYS))
            return
        items = menu.matches
        if not items:
            player.key("ctrl+u")
            return
        place = self.chance.randrange(len(items))
        player.press(f"home down*{place}")
        self.look(player)
        player.key(self.chance.choice(["enter", "enter", *list(items[place].keys)[:2]]))

    def _search(self, search):
        name = self.chance.choice(self.player.request.table.columns).name
        self.player.key("ctrl+u").key(PASTE + name[: self.chance.randrange(4)])
        self.player.key(self.chance.choice([*search.keys, "enter", "enter"]))
