from hosted_games import csharp

from ladderproof.envs import make_game


def test_the_host_writes_a_move_alike_in_every_culture(ladderproof):
    comma = (
        'var culture = new System.Globalization.CultureInfo("");'
        'culture.NumberFormat.NumberDecimalSeparator = ",";'
        "System.Globalization.CultureInfo.DefaultThreadCurrentCulture = culture;"
    )
    changes = {
        "=> LadderproofHost.Serve(typeof(Picks));": (
            f"{{ {comma} LadderproofHost.Serve(typeof(Picks)); }}"
        ),
        "public int[] Scores()": 'public string ActionName(int a) => $"{a / 2.0}";\n'
        "public int[] Scores()",
    }
    assert make_game(csharp(changes)).new_state(0).action_name(1) == "0.5"
