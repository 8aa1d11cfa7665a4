"""Labels that hint at a total or a mean. Many are also names, so they prove nothing alone."""

import re

_TOTALS = """
all|alle|alla|overall|both|combined|everyone|result|together|ensemble|tous|toutes|somme|cumul|
todos|todas|ambos|soma|somma|tutti|\\w*total\\w*|\\w*totaal|\\w*summe|\\w*summa|sum|suma|som|\\w*gesamt\\w*|
\\w*ergebnis|zusammen|samen|i ?alt|samlet|til ?sammen|sammanlagt|samtals|alls|yhteensä|kaikki|kokku|
kopā|iš viso|viso|razem|ogółem|łącznie|celkem|celkom|součet|spolu|súčet|összesen|összeg|ukupno|
skupaj|svega|gjithsej|toplam|cəmi|jami|jumla|jumlah|kabuuan|tổng|cyfanswm|iomlán|guztira|
итого|итог|всего|сумма|всього|усього|разом|общо|укупно|вкупно|барлығы|σύνολο|άθροισμα|ընդամենը|
სულ|ჯამი|סה"כ|סה״כ|סך הכל|المجموع|مجموع|الإجمالي|إجمالي|جمع|کل|कुल|योग|মোট|மொத்தம்|รวม|ድምር|
合計|合计|総計|总计|總計|小計|小计|計|共计|全体|합계|총계|소계|계
"""
_MEANS = """
mean|average|avg|moyenne|mittelwert|mittel|durchschnitt|media|média|promedio|gemiddelde?|medel\\w*|
genomsnitt|gjennomsnitt|gennemsnit|meðaltal|keskiarvo|średnia|průměr|átlag|ortalama|среднее|平均值?|평균
"""
TOTAL_WORD, MEAN_WORD = (
    re.compile(rf"(?<!\w)(?:{words.replace(chr(10), '')})(?!\w)", re.IGNORECASE)
    for words in (_TOTALS, _MEANS)
)
BALANCE = re.compile(
    r"(?:opening|closing|beginning|ending) balance\b.*|(?:anfangs|end|schluss)saldo|"
    r"(?:alter|neuer) kontostand|(?:saldo|solde) (?:inicial|initial|final)",
    re.IGNORECASE,
)
