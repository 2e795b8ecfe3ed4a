import random

import pytest

from ttr_spark.text.cleaning import prepare_paragraphs
from ttr_spark.text.paragraphs import cut_paragraphs

BODY = "A heat pump warms a house.\n" * 12


def prepared(text, clean=True):
    return list(prepare_paragraphs(cut_paragraphs(None, text), None, clean=clean))


def cleaned(text):
    return " | ".join(" ".join(paragraph.text.split()) for _, paragraph in prepared(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("laser&nbsp;welding<br/>is fast", "laser welding is fast"),
        (
            "<jats:title>Aims</jats:title><jats:p>TiO<jats:sub>2</jats:sub> films</jats:p>",
            "Aims | TiO2 films",
        ),
        ("R&amp;amp;D on &lt;i&gt;E. coli&lt;/i&gt;", "R&D on E. coli"),
        ('See <a href="x.html">fuel cells</a><script>let x = 1</script>.', "See fuel cells ."),
        ("A **heat pump** and [fuel cells](http://x.org/a).", "A heat pump and fuel cells."),
        (r"TiO$_2$, $k$-means and the $\alpha$-helix", "TiO2, k-means and the α-helix"),
        (r"The loss $\sum_i x_i^2$ falls~\cite{a,b} by 5\%.", "The loss … falls by 5%."),
        (
            r"An \emph{echo \textbf{state}} net for Schr\"{o}dinger {\it waves}",
            "An echo state net for Schrödinger waves",
        ),
        ("It works. © 2020 Elsevier B.V. All rights reserved.", "It works."),
        ("It works. (C) 2006 Elsevier Ltd. All rights reserved.", "It works."),
        ("It works. © The Author(s), under exclusive licence to Springer Nature 2025.", "It works."),
        ("© 2020 Elsevier LtdWind turbines turn.", "Wind turbines turn."),
        ("© 2019 IEEE. Wind turbines turn. Fuel cells work.", "Wind turbines turn. Fuel cells work."),
        ("© 2019 IEEE Wind turbines turn.", "Wind turbines turn."),
        ("It works. Copyright © 2021 Li. This is an open-access article (https://x.org/a.b).", "It works."),
        ("A rotor (12a) drives the shaft ( 6, 7 ) assembly(20).", "A rotor drives the shaft assembly."),
        (
            "A sta-\ntistical solid-\nstate self-\ntuning filter",
            "A statistical solid-state self-tuning filter",
        ),
        ("lithium-\nion X-\nray machine-\nlearning opin-\nion", "lithium-ion X-ray machine-learning opinion"),
        (r"$\mathrm{TiO_2}$, ${\rm MoS}_2$ and $X_1$", "TiO2, MoS2 and …"),
        (
            "---\ntitle: A\n---\n\nIt works.\n\n```sh\n# References\n\nx 1999\n```\n\nIt ends.",
            "It works. | It ends.",
        ),
        ("An ap- proach, one approach", "An approach, one approach"),
        ("It is cold.\nFigure 2: A heat pump.\nIt warms.", "It is cold. It warms."),
        ("It is cold.\n\nTable 1. Sizes of pumps. In metres.\n\nIt warms.", "It is cold. | It warms."),
        ("It is cold.\n3Note that it snows.\nIt warms.", "It is cold. It warms."),
    ],
)
def test_noise_goes(text, expected):
    assert cleaned(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and not $10, if a<b and c>d.",
        "AT&T has R&D on C++ and A* with 2 * 3 * 4.",
        "Three-dimensional (3D) poly(3-hexylthiophene) films (2020), as in (c) above.",
        "It is 120 US$/kWh for cells and 300 US$/kWh, or 5$ for wind and 7$.",
        "On Cu (111), carbon (13C) and <a> dislocations, with (C) 2000 ppm of silane.",
        BODY + "\nFunding\n\nVenture capital backs battery firms.",
        "Copyright protection uses watermarks.",
        "The pre- and post-processing is shown in Figure 2: The pump is there.",
        "It is shown in\nTable 2. The pump is there.",
        "It is cold.\n5Gbps links are fast.",
        "Packets go.\nAcknowledgment Packets support them.\n" + BODY,
        "Contents\nReferences\nPreface, 2020\n" + BODY * 20,
    ],
)
def test_lookalikes_stay(text):
    assert cleaned(text).replace(" | ", " ") == " ".join(text.split())


def test_back_matter_goes_and_the_rest_keeps_its_numbers():
    text = (
        f"Pumps\n1 Introduction\n{BODY}Acknowledgements We thank the Pump Council.\n"
        "References A.\nSmith. 1999.\nOn pumps.\n2. Jones\nValves, 2001.\n\nAppendix A\n\nA valve shuts."
    )
    found = [(number, p.section, p.heading, p.text[:13]) for number, p in prepared(text)]
    assert found == [
        (0, 0, None, "Pumps"),
        (1, 1, "Introduction", "Introduction"),
        (2, 1, "Introduction", "A heat pump w"),
        (7, 4, "Appendix A", "Appendix A"),
        (8, 4, "Appendix A", "A valve shuts"),
    ]


def test_text_after_a_chapters_references_stays():
    assert cleaned(f"{BODY * 3}References\nSmith, 1999.\n{BODY * 6}").count("heat pump") == 108


def test_marked_sections_are_taken_as_given():
    found = prepare_paragraphs(["T", "a", "b", "c", "d"], [None, "Aims", None, "References", ""], clean=True)
    assert [(n, p.section, p.heading) for n, p in found] == [
        (0, 0, None),
        (1, 1, "Aims"),
        (2, 1, "Aims"),
        (4, 3, None),
    ]


def test_uncleaned_paragraphs_are_unchanged_but_have_sections():
    found = prepared("Pumps &amp; more\n\n1 Introduction\nIt works. © 2020 X.", clean=False)
    assert [(p.section, p.text) for _, p in found] == [
        (0, "Pumps &amp; more"),
        (1, "1 Introduction\nIt works. © 2020 X."),
    ]


def test_any_mix_of_marks_gives_bounded_numbered_paragraphs():
    draw = random.Random(0)
    marks = [
        *"\n\n $\\{}<>()[]*&;-©.1",
        "References",
        "\nAcknowledgements",
        "1999",
        "Figure 1: A",
        "pump",
        "\\emph",
        "# A",
    ]
    for _ in range(500):
        found = prepared("".join(draw.choices(marks, k=draw.randint(1, 300))))
        numbers = [number for number, _ in found]
        assert numbers == sorted(set(numbers))
        assert all(0 < len(paragraph.text) <= 4000 for _, paragraph in found)
