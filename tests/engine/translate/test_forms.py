import pytest

from engine.translate.forms import distinctions

# The source, and its familiar and polite translations.
ADDRESS = {
    "de": [
        ("Can you help me?", "Kannst du mir helfen?", "Können Sie mir helfen?"),
        ("You read too much.", "Du liest zu viel.", "Sie lesen zu viel."),
        ("Give me your hand.", "Gib mir deine Hand.", "Geben Sie mir Ihre Hand."),
        ("Please sit down.", "Bitte setz dich.", "Bitte setzen Sie sich."),
        ("I will call you.", "Ich werde dich anrufen.", "Ich werde Sie anrufen."),
        ("We need you.", "Wir brauchen dich.", "Wir brauchen Sie."),
        ("How are you?", "Wie geht es dir?", "Wie geht es Ihnen?"),
        ("I know you work.", "Ich weiß, dass du arbeitest.", "Ich weiß, dass Sie arbeiten."),
        ("Do you remember?", "Erinnerst du dich?", "Erinnern Sie sich?"),
        ("You sing and dance.", "Du singst und tanzt.", "Sie singen und tanzen."),
        ("They know your name.", "Sie kennen deinen Namen.", "Sie kennen Ihren Namen."),
        ("Her dog likes you.", "Ihr Hund mag dich.", "Ihr Hund mag Sie."),
    ],
    "fr": [
        ("Can you help me?", "Peux-tu m'aider ?", "Pouvez-vous m'aider ?"),
        ("You are not coming.", "Tu ne viens pas.", "Vous ne venez pas."),
        ("Your name is Marc.", "Tu t'appelles Marc.", "Vous vous appelez Marc."),
        ("Don't worry.", "Ne t'inquiète pas.", "Ne vous inquiétez pas."),
        ("Take your car.", "Prends ta voiture.", "Prenez votre voiture."),
        (
            "Your date is for you.",
            "Ton rendez-vous est pour toi.",
            "Votre rendez-vous est pour vous.",
        ),
        ("I will see you.", "Je te verrai.", "Je vous verrai."),
        ("You will finish.", "Tu finiras.", "Vous finirez."),
    ],
    "zh": [("Is this your mini skirt?", "这是你的迷你裙吗？", "这是您的迷你裙吗？")],
}
GENDER = [
    (
        "fr",
        "I am tired and alone.",
        "Je suis très fatigué et seul.",
        "Je suis très fatiguée et seule.",
    ),
    (
        "fr",
        "I was happy, he too.",
        "J'étais heureux, il est prêt.",
        "J'étais heureuse, il est prêt.",
    ),
    ("de", "I am not a doctor.", "Ich bin kein Arzt.", "Ich bin keine Ärztin."),
    ("es", "I am tired.", "Estoy muy cansado.", "Estoy muy cansada."),
    ("it", "I was invited.", "Sono stato invitato.", "Sono stata invitata."),
]


@pytest.mark.parametrize(
    ("language", "index", "source", "first", "second"),
    [(language, 0, *row) for language, rows in ADDRESS.items() for row in rows]
    + [(language, -1, *row) for language, *row in GENDER],
)
def test_each_form_gives_both(language, index, source, first, second):
    distinction = distinctions("en", language)[index]
    for text in (first, second):
        assert [distinction.respell(source, text, form) for form in (0, 1)] == [first, second]


@pytest.mark.parametrize("text", ["Können du kommen?", "Kannst Sie kommen?"])
def test_a_mixture_is_mended(text):
    address = distinctions("en", "de")[0]
    mended = [address.respell("Can you come?", text, form) for form in (0, 1)]
    assert mended == ["Kannst du kommen?", "Können Sie kommen?"]


@pytest.mark.parametrize(
    ("languages", "source", "target"),
    [
        (("en", "de"), "They are here.", "Sie sind hier."),
        (("en", "de"), "She is growing.", "Sie wächst."),
        (("en", "de"), "I am Peter.", "Ich bin Peter."),
        (("en", "de"), "I am the father.", "Ich bin der Vater."),
        (("en", "de"), "", ""),
        (("en", "fr"), "Are you guys ready?", "Vous êtes prêts ?"),
        (("en", "fr"), "I am here now.", "Je suis ici maintenant."),
        (("en", "fr"), "I am sad.", "Je suis triste."),
        (("en", "zh"), "You are late.", "你们迟到了。"),
        (("zh", "de"), "您好吗？", "Wie geht es Ihnen?"),
    ],
)
def test_what_the_speaker_does_not_settle_stays(languages, source, target):
    assert not any(any(each.misfits(source, target)) for each in distinctions(*languages))
