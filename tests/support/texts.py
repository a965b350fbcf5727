"""Invented messages on three topics, three each."""

MESSAGES = [
    "The parcel is a week late, and I am still waiting",
    "Has my parcel been sent?",
    'The courier left the parcel at "number 9", not 6',
    "You charged the invoice twice; refund one",
    "This invoice is wrong,\nso correct it, please",
    "Why was the invoice so high?",
    "My password stopped working",
    "Send a new password, the old one is lost",
    "The password page, oddly, stays blank",
]
TOPICS = [0, 0, 0, 1, 1, 1, 2, 2, 2]
