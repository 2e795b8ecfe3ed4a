import pytest

from ttr_spark.text.language import detect_language


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The pump is driven by a motor that runs on the power of the sun."),
        (
            "de",
            "Die Erfindung betrifft eine Wärmepumpe, die von einem Motor angetrieben wird.",
        ),
        ("fr", "L'invention concerne une pompe à chaleur qui est entraînée par un moteur pour le chauffage."),
        ("es", "La invención se refiere a una bomba de calor con un compresor para el agua."),
        ("pt", "A invenção refere-se a uma bomba de calor com um compressor que não aquece."),
        ("it", "Questo studio descrive una pompa di calore che lavora con il sole."),
        ("nl", "De uitvinding betreft een warmtepomp met een compressor voor het huis."),
        ("zh", "本发明涉及一种热泵, 使用 CO2 refrigerant."),
        ("ja", "本発明はヒートポンプに関する。"),
        ("ko", "본 발명은 히트 펌프에 관한 것이다."),
        ("ru", "Изобретение относится к тепловым насосам."),
    ],
)
def test_languages(language, text):
    assert detect_language(text) == language


@pytest.mark.parametrize(
    "text",
    [
        "Lidar.",
        "De novo assembly, Smith et al., Los Angeles",
        "DES, LAS and MIT benchmarks: α-helix, β-sheet, γ-ray",
        "Mandarin 热泵 compounds: parsing, tagging, word segmentation",
    ],
)
def test_english_without_its_common_words_is_not_taken_for_another(text):
    assert detect_language(text) in (None, "en")
