"""One name for a country, which exports give as a code or spell in their own ways."""

# The ISO 3166 code, the name, and other spellings.
_COUNTRIES = """
AE United Arab Emirates=U Arab Emirates=UAE; AF Afghanistan; AL Albania; AM Armenia; AO Angola;
AR Argentina; AT Austria; AU Australia; AZ Azerbaijan; BA Bosnia and Herzegovina=Bosnia & Herceg;
BD Bangladesh; BE Belgium; BF Burkina Faso; BG Bulgaria; BH Bahrain; BJ Benin;
BN Brunei=Brunei Darussalam; BO Bolivia; BR Brazil=Brasil; BW Botswana; BY Belarus; CA Canada;
CH Switzerland; CI Cote d'Ivoire=Cote Ivoire=Côte d'Ivoire; CL Chile; CM Cameroon;
CN China=Peoples R China=PR China=People's Republic of China; CO Colombia; CR Costa Rica; CU Cuba;
CY Cyprus; CZ Czechia=Czech Republic; DE Germany=Deutschland; DK Denmark;
DO Dominican Republic=Dominican Rep; DZ Algeria; EC Ecuador; EE Estonia; EG Egypt; ES Spain; ET Ethiopia;
FI Finland; FJ Fiji; FR France;
GB United Kingdom=UK=Great Britain=England=Scotland=Wales=North Ireland=Northern Ireland; GE Georgia;
GH Ghana; GR Greece; GT Guatemala; HK Hong Kong; HN Honduras; HR Croatia; HU Hungary; ID Indonesia;
IE Ireland; IL Israel; IN India; IQ Iraq; IR Iran=Islamic Republic of Iran; IS Iceland; IT Italy;
JM Jamaica; JO Jordan; JP Japan; KE Kenya; KG Kyrgyzstan; KH Cambodia; KP North Korea;
KR South Korea=Korea=Republic of Korea;
KR South Korea=Korea, Republic of; KW Kuwait; KZ Kazakhstan; LA Laos; LB Lebanon; LI Liechtenstein;
LK Sri Lanka; LT Lithuania; LU Luxembourg; LV Latvia; LY Libya; MA Morocco; MC Monaco; MD Moldova;
ME Montenegro; MG Madagascar; MK North Macedonia=Macedonia; ML Mali; MM Myanmar; MN Mongolia;
MO Macao=Macau; MT Malta; MU Mauritius; MW Malawi; MX Mexico; MY Malaysia; MZ Mozambique; NG Nigeria;
NL Netherlands=The Netherlands; NO Norway; NP Nepal; NZ New Zealand; OM Oman; PA Panama; PE Peru;
PH Philippines; PK Pakistan; PL Poland; PR Puerto Rico; PS Palestine; PT Portugal; PY Paraguay; QA Qatar;
RO Romania; RS Serbia; RU Russia=Russian Federation; RW Rwanda; SA Saudi Arabia; SD Sudan; SE Sweden;
SG Singapore; SI Slovenia; SK Slovakia; SN Senegal; SV El Salvador; SY Syria=Syrian Arab Republic;
TH Thailand; TN Tunisia; TR Turkey=Turkiye=Türkiye; TT Trinidad and Tobago; TW Taiwan; TZ Tanzania;
UA Ukraine; UG Uganda; US United States=USA=United States of America; UY Uruguay; UZ Uzbekistan;
VE Venezuela; VN Vietnam=Viet Nam; YE Yemen; ZA South Africa; ZM Zambia; ZW Zimbabwe
"""


def _key(name: str) -> str:
    return "".join(filter(str.isalpha, name)).casefold()


_ENTRIES = [entry.strip().replace(" ", "=", 1).split("=") for entry in _COUNTRIES.split(";")]
_NAMES = {_key(spelling): entry[1] for entry in _ENTRIES for spelling in entry}


def country_name(spelling: str) -> str | None:
    return _NAMES.get(_key(spelling))
