"""Messages and mailboxes: the sender's own words, in any language."""

import gzip
from email.message import EmailMessage

import pytest

import keyconcept
from tests.documents import marked, prose


@pytest.fixture
def read(write):
    return lambda name, data, **options: next(keyconcept.read(write(name, data), **options))


def mail(subject, text, page=None):
    message = EmailMessage()
    message["From"], message["Subject"] = "ada@example.org", subject
    message.set_content(text, charset="iso-8859-1", cte="quoted-printable")
    if page:
        message.add_alternative(page, subtype="html")
    message.add_attachment("Attached", filename="a.txt")
    return message.as_bytes()


@pytest.mark.parametrize(
    "rest",
    [
        "-- \nAda Example",
        "On 3 May, Bo <bo@example.org> wrote:\n> Earlier words",
        "From: Bo <bo@example.org>\nSent: Monday\n\nEarlier words",
    ],
)
def test_a_reply_is_its_own_words(read, rest):
    document = read("a.eml", mail("Re: [team] Café boiler", f"The café's heat\nexchanger leaks.\n\n{rest}"))
    assert (document.title, document.text) == ("Café boiler", "The café's heat exchanger leaks.")


def test_a_forwarded_message_counts_without_its_header(read):
    text = "See below.\n-- \nAda\n\n---------- Forwarded message ---------\nFrom: bo@example.org\nTo: Ada\n\nIt leaks."
    assert read("a.eml", mail("Fwd: Re: Boiler", text)).text == "See below.\n\nIt leaks."


def test_mail_in_two_forms_is_read_once(read):
    document = read("a.eml", mail("Re: Tides", "A neap tide.", "A <i>neap tide</i>.<blockquote type=cite>Earlier"))
    assert (document.text, marked(document, "italic")) == ("A neap tide.", ["neap tide"])


def typed(subject, text, kind="text/plain; charset=utf-8", encoding="utf-8"):
    head = f"From: Ada Example <ada@example.org>\nTo: Bo <bo@example.org>\nSubject: {subject}\nContent-Type: {kind}\n\n"
    return head.encode() + text.encode(encoding)


OWN = "The heat exchanger leaks at night."


@pytest.mark.parametrize(
    ("prefix", "history"),
    [
        ("SV:", "Fra: Bo <bo@example.org>\nSendt: 3. marts 2024 10:12\nTil: Ada\nEmne: Boiler\n\nEarlier"),
        ("RE:", "________________________________\nFrom: Cy Other\nSent: 4 March 2024 10:12\nTo: Ada\n\nEarlier"),
        ("答复:", "发件人: 王 <w@example.org>\n发送时间: 2024年3月4日 10:12\n主题: Boiler\n\nEarlier"),
        ("RE :", "De : Cy <c@example.org>\nÀ : A <a@example.org>;\nB <b@example.org>\nObjet : RE: Boiler\n\nEarlier"),
        ("VS:", "Lähettäjä: Bo <bo@example.org>\nLähetetty: 4.3.2024 10.12\nAihe: Boiler\n\nEarlier"),
        ("Re[2]:", "*Nosūtītājs:* Bo <bo@example.org>\n*Datums:* 04.03.2024 10:12\n*Tēma:* Boiler\n\nEarlier"),
        ("AW:", "-----Ursprüngliche Nachricht-----\nEarlier"),
        ("Odp:", "W dniu 4.03.2024 o 10:12, Bo pisze:\n> Earlier"),
        ("Re:", "Bo Example <bo@example.org> schrieb am Mo., 4.\nMärz 2024, 10:12:\n\n> Earlier"),
        ("Re:", "On Mon, Mar 4, 2024 at 10:12 AM Bo Example <\nbo@example.org> wrote:\n\n> Earlier"),
        ("Re:", "Op ma 4 mrt 2024 om 10:12 schreef Bo <bo@example.org>:\nEarlier"),
        ("Re:", "пн, 4 мар. 2024 г. в 10:12, Борис <bo@example.org>:\n\n> Earlier"),
        ("Re:", "2024年3月4日(月) 10:12 山田 <bo@example.org>:\n> Earlier"),
        ("Re:", "Bo Example wrote:\n> Earlier"),
        ("Re:", "Von meinem iPhone gesendet\n\n> Am 04.03.2024 um 10:12 schrieb Bo <bo@example.org>:\n> Earlier"),
        ("", "_______________________________________________\nTeam mailing list\nteam@example.org"),
        ("", "--\nAda Example\nHead of Heating"),
    ],
)
@pytest.mark.parametrize("as_page", [False, True])
def test_history_and_signatures_are_left_out_in_any_language(read, prefix, history, as_page):
    text = f"{OWN}\n\n{history}\n"
    page = text.replace("<", "&lt;").replace("\n", "<br>")
    message = typed(f"{prefix} Boiler", page, "text/html") if as_page else typed(f"{prefix} Boiler", text)
    document = read("a.eml", message)
    assert (document.title, document.text) == ("Boiler", OWN)


@pytest.mark.parametrize(
    "middle",
    [
        "______________________________",
        "--",
        "-----------\nAction items\n-----------",
        "From: daemon@example.org",
        "From: daemon@example.org\nTo: ada@example.org\nSubject: Undeliverable",
        "From: Leeds\nTo: York\nFare: 12",
        "Host: cy@example.org\nRoom: Boiler",
        "Sent from my iPhone",
        "Thanks!",
        "Thanks,\nAda\n\nPS",
        "On 4 March 2024 at 10:12 we decided:",
        "On 3 May, Bo <bo@example.org> wrote:\n> Earlier",
        "---------- Forwarded message ---------\nFrom: cy@example.org\nSubject: Offer",
    ],
)
@pytest.mark.parametrize("subject", ["Boiler", "Re: Boiler"])
def test_nothing_in_the_middle_ends_a_message(read, subject, middle):
    text = prose(read("a.eml", typed(subject, f"See the minutes.\n\n{middle}\n\n{OWN}\n\nSpare parts\n")))
    assert text.startswith("See the minutes.") and text.endswith(f"{OWN} Spare parts")


@pytest.mark.parametrize(
    ("greeting", "sign_off"),
    [
        ("Hi Bo,\n\n", "Kind regards,\nAda Example\nExample Heating Ltd.\nTel. 0113 496 0000"),
        ("Hi Bo, ", "Thanks, Ada"),
        ("Hello all\n", "Many thanks\n\nAda"),
        ("Bo,\n", "-Ada"),
        ("Hi team,\n\n", "Best regards,\n\nAda Example\n\nThis e-mail is confidential and may be privileged."),
        ("Dear Dr. Smith:\n\n", "Yours sincerely,\n\nA. N. Other"),
        ("Sehr geehrte Frau Dr. Müller, sehr geehrter Herr Maier,\n\n", "Mit freundlichen Grüßen\nAnna Beispiel"),
        ("Hallo zusammen,\n", "Vielen Dank und viele Grüße\nAnna"),
        ("Bonjour à tous,\n\n", "Veuillez agréer, Madame, mes salutations distinguées.\n\nAnne Exemple"),
        ("Madame, Monsieur,\n\n", "Merci d'avance,\nBien cordialement,\nAnne"),
        ("Estimado señor García:\n\n", "Un cordial saludo,\nAna"),
        ("Добрый день, Борис!\n\n", "С уважением,\nАнна Примерова\nменеджер по продажам"),
        ("Hej Bo\n\n", "Med venlig hilsen\nAne"),
        ("Kedves Péter,\n\n", "Köszönettel,\nKovács Anna"),
        ("Labas Bo!\n\n", "Pagarbiai\nAda"),
        ("山田様\n\nお世話になっております。\n", "よろしくお願いいたします。\n\n佐藤"),
        ("王经理，您好！\n", "此致\n敬礼\n李明"),
    ],
)
def test_greetings_and_sign_offs_yield_nothing(read, greeting, sign_off):
    assert prose(read("a.eml", typed("Boiler", f"{greeting}{OWN}\n\n{sign_off}\n"))) == OWN


@pytest.mark.parametrize(
    "text",
    [
        "Heat exchanger cracked\n\nSpare Parts\nBoiler Room",
        "Hello world programs are short.\n\nBest Practices\nCode Review",
        "If the boiler leaks,\nclose the valve.\n\nWe need pipes,\nvalves",
        "Dear Bo\n\nWe need these.\n\nThanks\n\n- Copper Pipe\n- Brass Valve",
        "Hi, boiler broke, please call.\n\nIt works best",
        "We sell these.\n\nBoilers,\nHeat Pumps,\nRadiators",
        "It leaks.\n\nThanks!\n\nOpen Questions\nheat pump sizing",
    ],
)
def test_short_lines_are_not_taken_for_courtesies(read, text):
    kept = prose(read("a.eml", typed("Boiler", text))).split()
    assert set(text.split()) - set(kept) <= {"Dear", "Bo", "Thanks", "Hi,", "Thanks!", "-"}


@pytest.mark.parametrize(
    ("parameters", "text", "expected"),
    [
        ("format=flowed; delsp=yes", "The heat ex \nchanger  \nleaks.\n-- \nAda", "The heat exchanger leaks."),
        ('Format="Flowed"; DelSp="Yes"', "光合 \r\n成です。\r\n", "光合成です。"),
        ("format=flowed", "Ask the \nHeating Office.\n> quoted \nSand", "Ask the Heating Office.\n\nSand"),
        ("format=flowed", " >5 bar \n From here", ">5 bar From here"),
    ],
)
def test_flowed_text_is_joined(read, parameters, text, expected):
    assert read("a.eml", typed("Re: a", text, f"text/plain; charset=utf-8; {parameters}")).text == expected


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "cp1252", "“œuvre” €5"),
        ("windows-874", "cp874", "ภาษาไทย"),
        ("gb2312", "gb18030", "朱镕基𠀀"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("x-sjis", "cp932", "髙橋①"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("iso-2022-kr", "iso2022_kr", "한국어"),
        ("us-ascii", "utf-8", "café"),
    ],
)
def test_a_charset_label_means_what_it_does_in_browsers(read, label, codec, text):
    subject = f"=?{label}?Q?{''.join(f'={byte:02X}' for byte in text.encode(codec))}?="
    document = read("a.eml", typed(subject, text, f"text/plain; charset={label}", codec))
    assert (document.title, document.text) == (text, text)


MAILBOX = b"""From ada@example.org Mon Mar  4 10:12:00 2024
Subject: Boiler

It leaks.
>From here on it drips.

From now on
Note: it rusts.

From - Tue Mar 05 09:00:00 2024
X-Mozilla-Status: 0009
Subject: Deleted

Secret

From 17@xxx Wed Mar 06 09:00:00 +0000 2024
Content-Type: multipart/encrypted

From MAILER-DAEMON Thu Mar  7 09:00:00 2024
Subject: Re: Pump

It hums.
"""


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.mbox", MAILBOX), ("a.mbox", MAILBOX.replace(b"\n", b"\r\n")), ("a.mbox.gz", gzip.compress(MAILBOX))],
)
def test_a_mailbox_is_one_document_a_message(write, name, data):
    path, errors = write(name, data), []
    documents = list(keyconcept.read(path, on_error=errors.append))
    assert [(each.id, each.title) for each in documents] == [(f"{path}:1", "Boiler"), (f"{path}:19", "Pump")]
    assert documents[0].text.split() == "It leaks. From here on it drips. From now on Note: it rusts.".split()
    assert [str(error) for error in errors] == [f"{path}:16: this message is encrypted. Save a decrypted copy"]


def test_the_limit_applies_to_each_message_of_a_mailbox(write):
    short, errors = b"From - Tue Mar 05 09:00:00 2024\nSubject: a\n\nSand\n\n", []
    path = write("a.mbox", short + short + b"word " * 500 + b"\n\n" + short)
    assert [each.text for each in keyconcept.read(path, max_file_bytes=200, on_error=errors.append)] == ["Sand"] * 2
    assert len(errors) == 1 and "a.mbox:6" in str(errors[0])
