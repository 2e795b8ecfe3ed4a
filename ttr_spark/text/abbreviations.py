"""English abbreviations, in lower case and without their last full stop."""

# These introduce what follows, so a sentence never ends in one.
LEADING = (
    *("e.g", "i.e", "eg", "ie", "cf", "c.f", "vs", "viz", "approx", "ca", "esp", "incl", "w.r.t", "a.k.a"),
    *("mr", "mrs", "dr", "prof", "asst", "assoc", "st", "mt"),
    *("fig", "figs", "eq", "eqs", "eqn", "eqns", "pp", "vol", "vols", "proc", "suppl"),
)

# These may end a sentence, but a name or a number after one more often carries it on.
AMBIGUOUS = (
    *("al", "inc", "ltd", "co", "corp", "jr", "sr", "ms", "ph.d", "m.sc", "b.sc", "dept", "univ"),
    *("no", "nos", "pat", "ser", "ref", "refs", "sec", "sect", "ch", "chap", "tab", "ed", "eds", "p", "v"),
    *("conf", "int", "intl", "natl", "acad", "sci", "trans", "rev", "wt", "sp", "spp"),
    *("jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec"),
)

# These close a phrase, so a capital after one starts a new sentence.
TRAILING = ("etc", "resp", "ibid", "a.m", "p.m")

# At the end of a sentence these are most likely plain words or symbols, as is a single capital.
ALSO_WORDS = ("no", "ms", "co", "ser", "sec", "tab", "pat", "int", "p", "v", "wt")
