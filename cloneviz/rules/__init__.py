"""The rules. local_voting.py has g_r and f_ν, and catalogue.py lists all of them by name."""
