"""A seeded table of made-up tickets, with a field of each kind."""

import csv
import random
from datetime import date, timedelta
from io import StringIO

THEMES = {
    "parcel courier": ["late", "lost", "damaged", "tracking", "depot"],
    "password reset": ["link", "expired", "locked", "inbox", "token"],
    "invoice amount": ["wrong", "tax", "duplicate", "refund", "currency"],
}


def tickets(seed=0, count=90):
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        theme = chance.choice(list(THEMES))
        rows.append(
            {
                "id": number + 1,
                "title": f"{theme} {' '.join(chance.sample(THEMES[theme], 3))}",
                "channel": chance.choice(["email", "chat", "phone"]),
                "year": chance.randint(2019, 2024),
                "created": date(2024, 1, 1) + timedelta(chance.randrange(200)),
                "clicks": chance.randrange(1_000),
            }
        )
    return rows


def as_csv(rows):
    text = StringIO()
    writer = csv.DictWriter(text, rows[0], delimiter=";")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()
