"""Exports as survey tools write them. The stored samples of version 1 were made from these."""

import csv
import io

SCALE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
N = 30


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


def answers(i, n=3):
    return [(i * (j + 2) + i // 4) % 5 + 1 for j in range(n)]


def survey_monkey(words=True):
    rows = [
        ["Respondent ID", "How was the bus?", "", "", "Would you come again?"],
        ["", "On time", "Clean", "Cheap", "Response"],
    ]
    for i in range(N):
        given = answers(i, 4)
        rows.append([114000000 + 37 * i, *([SCALE[a - 1] for a in given] if words else given)])
    return as_csv(rows)


def qualtrics(ids=True):
    rows = [
        ["StartDate", "ResponseId", "Q1", "Q2_1", "Q2_2"],
        ["Start Date", "Response ID", "Your age?", "Rate us:\n- Speed", "Rate us:\n- Price"],
        ['{"ImportId":"startDate","timeZone":"Europe/Berlin"}', '{"ImportId":"_recordId"}']
        + [f'{{"ImportId":"QID{j}"}}' for j in range(3)],
    ][: 2 + ids]
    rows += [[f"2024-05-13 09:{i:02}:00", f"R_{i:03}x", *answers(i)] for i in range(N)]
    return as_csv(rows)


def customers(*footer):
    rows = [[f"C{i:03}", 100 + i * i % 47 + 0.25, 1 + i * 7 % 9] for i in range(N)]
    return [["customer", "revenue", "orders"], *rows, *footer]


REVENUE, ORDERS = (sum(row[j] for row in customers()[1:]) for j in (1, 2))

# Each title's text, and the header line that its user named.
ONCE_MISREAD = {
    "monkey.csv": (survey_monkey(), None),
    "monkey-numbers.csv": (survey_monkey(words=False), None),
    "qualtrics.csv": (qualtrics(), None),
    "qualtrics-line-2.csv": (qualtrics(), 2),
    "top.csv": (as_csv([*customers()[:1], ["All", REVENUE, ORDERS], *customers()[1:]]), None),
    "total.csv": (as_csv(customers(["All customers", REVENUE, ORDERS])), None),
}
